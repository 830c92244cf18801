// Rows of a search as cards: the drawn repeat unit, and each property with its interval.

import { badge, drawing, h } from "../common/dom.js";
import { estimateOf, intervalBar, outsideFlag } from "../common/interval.js";
import { polymerUrl } from "../common/navigation.js";
import { isModelled, number, quantity } from "../common/quantities.js";
import { extent } from "../common/scales.js";

const USUAL = ["tg", "band_gap_bulk", "density", "refractive_index_exp", "dielectric_constant_dft"];

/** Asked for beside those that the search itself uses. */
export function usualProperties() {
  return USUAL.filter(isModelled).slice(0, 3);
}

/** `binned` gives the bars their ranges and bounds; without it they span these rows. */
export function cards({ columns, rows }, binned) {
  const keys = columns.filter(
    (column) => columns.includes(`${column}_low`) || column.includes("/"),
  );
  const lines = keys.map(quantity).map((about) => {
    const histogram = binned?.histograms[about.key];
    const values = rows.flatMap((row) =>
      ["", "_low", "_high"].map((suffix) => row[about.key + suffix]),
    );
    const spanned = [...values, histogram?.low, histogram?.high].filter((value) => value != null);
    const wanted = binned?.bounds.filter((bound) => bound.quantity === about.key);
    return (row) => line(about, estimateOf(row, about.key), extent(spanned, about.isLog), wanted);
  });
  return h(
    ".cards",
    {},
    rows.map((row) => card(row, lines)),
  );
}

function card(row, lines) {
  const isLikely = row.chance >= 0.7 && row.in_domain;
  return h(
    "a.card",
    { href: polymerUrl(row.psmiles) },
    h(
      ".badges",
      {},
      row.chance != null && badge(`${percent(row.chance)} chance`, isLikely ? "good" : "plain"),
      row.distance != null && badge(`distance ${number(row.distance)}`),
      row.in_domain === false && badge("out of domain", "warning"),
      h(
        "small",
        { title: "Synthetic accessibility: 1 is easy, 10 hard" },
        `SA ${row.sa_score.toFixed(1)}`,
      ),
    ),
    drawing(row.psmiles, 300, 140),
    h(
      row.name ? "strong.name" : "code.name",
      { title: row.name ?? row.psmiles },
      row.name ?? row.psmiles,
    ),
    h(
      ".estimates",
      {},
      lines.map((line) => line(row)),
    ),
  );
}

function line(about, estimate, range, wanted) {
  return [
    h("span.muted", { title: about.title }, about.short),
    intervalBar(about, estimate, range, { wanted }),
    h(
      "span.value",
      {},
      outsideFlag(estimate.inDomain),
      about.format(estimate.value),
      " ",
      h("small", {}, about.unit),
    ),
  ];
}

function percent(chance) {
  return chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}
