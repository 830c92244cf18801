// A prediction and its 90% interval, as a small bar.

import { h, svg } from "./dom.js";
import { scale } from "./scales.js";

export const OUTSIDE = "Outside the model's domain: it learned from no polymer like this one";

/** `range` is what the bar spans, `wanted` are bounds, and `marks` are measured values. */
export function intervalBar(
  about,
  { value, low, high, inDomain },
  range,
  { wanted = [], marks = [] },
) {
  const place = scale(range, [3, 97], about.isLog).clamped;
  const at = (number) => `${place(number)}%`;
  const band = (kind, from, to, y, height) =>
    svg(`rect.${kind}`, {
      x: at(from),
      width: `${Math.max(0, place(to) - place(from))}%`,
      y,
      height,
      rx: 2,
    });
  const label =
    value != null && `90% interval: ${about.format(low)} to ${about.format(high)} ${about.unit}`;
  return svg(
    `svg.interval${inDomain === false ? ".outside" : ""}`,
    { height: 14, role: "img" },
    label && svg("title", {}, label),
    wanted.map((bound) => band("wanted", bound.low ?? range[0], bound.high ?? range[1], 0, 14)),
    band("track", range[0], range[1], 6, 2),
    low != null && band("span", low, high, 4, 6),
    value != null && svg("circle", { cx: at(value), cy: 7, r: 3.5 }),
    marks.map((mark) => svg("line.measured", { x1: at(mark), x2: at(mark), y1: 0, y2: 14 })),
  );
}

export function outsideFlag(inDomain) {
  return inDomain === false && h("abbr.flag", { title: OUTSIDE, "aria-label": OUTSIDE }, "!");
}

/** From a row of a search or a sweep. */
export function estimateOf(row, key) {
  const [low, high, inDomain] = ["_low", "_high", "_in_domain"].map((suffix) => row[key + suffix]);
  return { value: row[key], low, high, inDomain };
}
