// A property against the composition of a copolymer.

import { get } from "../common/api.js";
import { drawing, fill, form, h, loading, select, svg } from "../common/dom.js";
import { estimateOf } from "../common/interval.js";
import { go, polymerUrl } from "../common/navigation.js";
import { frame } from "../common/plot.js";
import { isModelled, propertyMenu, quantity } from "../common/quantities.js";
import { extent } from "../common/scales.js";

const [WIDTH, HEIGHT, STEPS] = [620, 280, 20];

export function composition({ comonomers }, signal) {
  const units = comonomers.map(([unit]) => unit);
  const figure = h(".composition");
  const menu = propertyMenu(
    { "aria-label": "Property against composition" },
    isModelled("tg") && "tg",
  );

  async function sweep(first, second, own) {
    const { rows } = await get("sweep", { first, second, steps: STEPS }, signal);
    // A fraction counts units as the copolymers write them, which may be longer than the ends' own.
    const written = [rows[1], rows.at(-2)].map((row) => mainUnit(row.psmiles));
    const ends = h(
      ".ends",
      {},
      written.map((unit) => drawing(unit, 200, 84)),
    );
    menu.onchange = () => fill(figure, chart(rows, quantity(menu.value), own), ends);
    menu.onchange();
  }

  let control;
  if (units.length === 1) {
    const input = h("input", {
      name: "partner",
      required: true,
      placeholder: "A comonomer: PMMA, or a PSMILES",
      "aria-label": "Comonomer",
    });
    control = form(
      ".entry",
      ({ partner }) => sweep(partner, units[0]),
      input,
      h("button", {}, "Plot"),
    );
  } else {
    const pairs = units.flatMap((_, i) => units.slice(i + 1).map((_, j) => [i, i + 1 + j]));
    const label = ([a, b], i) => [String(i), `Only comonomers ${a + 1} and ${b + 1}`];
    const show = ([a, b]) =>
      loading(figure, () =>
        sweep(units[b], units[a], units.length === 2 ? comonomers[b][1] : undefined),
      );
    const onchange = (event) => show(pairs[event.target.value]);
    control = units.length > 2 && select({ "aria-label": "Pair", onchange }, pairs.map(label));
    show(pairs[0]);
  }
  const title = units.length > 1 ? "Against composition" : "Its copolymers";
  return h("section.panel", {}, h(".toolbar", {}, h("h2", {}, title), menu), control, figure);
}

function mainUnit(key) {
  const terms = [...key.matchAll(/\+?(.+?)\{([\d.]+)\}/g)];
  return terms.find(([, , fraction]) => fraction > 0.5)?.[1] ?? key;
}

function chart(rows, about, own) {
  const points = rows.map((row) => ({ ...estimateOf(row, about.key), share: row.fraction_1, row }));
  const range = extent(
    points.flatMap(({ low, high }) => [low, high]).map(about.shown),
    about.isLog,
    0.05,
  );
  const xAxis = { range: [0, 1], title: "Mole fraction of the comonomer on the right" };
  const title = about.unit ? `${about.short} (${about.unit})` : about.short;
  const { layer, x, y } = frame(WIDTH, HEIGHT, xAxis, { range, isLog: about.isLog, title });
  const along = (name) => points.map((point) => [x(point.share), y(about.shown(point[name]))]);
  const dot = ({ share, value, inDomain, row }) =>
    svg(
      inDomain ? "circle.step" : "circle.step.outside",
      { cx: x(share), cy: y(about.shown(value)), r: 4, onclick: () => go(polymerUrl(row.psmiles)) },
      svg(
        "title",
        {},
        `${share}: ${about.format(value)} ${about.unit}${inDomain ? "" : ", out of domain"}`,
      ),
    );
  layer.append(
    svg("polygon.band", { points: [...along("low"), ...along("high").reverse()].join(" ") }),
    own ? svg("path.own", { d: `M${x(own)} ${y(range[0])}V${y(range[1])}` }) : "",
    svg("polyline.curve", { points: along("value").join(" ") }),
    ...points.map(dot),
  );
  return layer;
}
