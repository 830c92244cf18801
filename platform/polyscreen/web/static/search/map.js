// The UMAP map of the fingerprints, coloured by a property.

import { get, poll } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { pointPlot } from "../common/plot.js";
import { count, isModelled, propertyMenu, quantity, vocabulary } from "../common/quantities.js";
import { colour, extent, scale } from "../common/scales.js";
import { change, filters } from "./state.js";

const FITTING = "Fitting the map. That takes seconds, or a minute the very first time.";

export async function map(element, query, binned, signal) {
  const about = quantity(query.get("colour") ?? (isModelled("tg") ? "tg" : vocabulary.modelled[0]));
  const onchange = (event) => change({ colour: event.target.value });
  const whole = h("button", { hidden: true }, "Show the whole map");
  const status = h("span.muted");
  const menu = h("label.inline", {}, "Colour by", propertyMenu({ onchange }, about.key));
  const figure = h(".figure");
  let drawn = 0;
  await poll(signal, 2000, async () => {
    const { points, updating } = await get("map", { ...filters(), colour: about.key }, signal);
    if (!figure.isConnected) fill(element, h(".toolbar", {}, menu, whole, status), figure);
    element.ariaBusy = null;
    fill(status, updating && points.length > 0 && "A newer map is being fitted.");
    if (!points.length) fill(figure, h("p.empty", {}, FITTING, h("progress")));
    else if (!drawn++ || !updating) draw(figure, whole, points, about, signal);
    return updating;
  });
}

function draw(figure, whole, rows, about, signal) {
  // The colours span the bulk of the values, so that a few outliers do not wash them out.
  const values = rows
    .map((row) => row.value)
    .filter((value) => value != null)
    .sort((a, b) => a - b);
  const range = [0.02, 0.98].map((share) => values[Math.floor(share * values.length)]);
  const share = scale(range, [0, 1], about.isLog);
  const radius = rows.length < 1500 ? 4 : 2.8;
  const points = [
    ...rows
      .filter((row) => !row.matches)
      .map((row) => ({ ...row, colour: "#e2e8f0", radius: 2.2 })),
    ...rows
      .filter((row) => row.matches)
      .map((row) => ({ ...row, colour: colour(share(row.value)), radius })),
  ];
  const background = `linear-gradient(to right, ${[0, 0.2, 0.4, 0.6, 0.8, 1].map(colour)})`;
  const legend = h(
    ".legend",
    {},
    h("span", {}, about.title),
    h(
      "span",
      {},
      about.format(range[0]),
      h("i.ramp", { style: { background } }),
      about.format(range[1]),
    ),
    h(
      "span.aside",
      {},
      `UMAP of ${count(rows.length)} fingerprints; grey fails the filters. Drag a box to zoom.`,
    ),
  );
  const show = (...box) => {
    const [xAxis, yAxis] = ["x", "y"].map((name, i) => ({
      range:
        box[i] ??
        extent(
          rows.map((row) => row[name]),
          false,
          0.03,
        ),
    }));
    const describe = ({ value }) => [`${about.short}: ${about.format(value)} ${about.unit}`];
    const description = `Map of the fingerprints, coloured by ${about.label}`;
    whole.hidden = !box.length;
    fill(
      figure,
      pointPlot({ points, description, xAxis, yAxis, describe, onBox: show }, signal),
      legend,
    );
  };
  whole.onclick = () => show();
  show();
}
