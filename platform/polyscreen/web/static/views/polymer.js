// The page of one polymer.

import { get } from "../common/api.js";
import { badge, fill, h, loading, panel } from "../common/dom.js";
import { intervalBar, outsideFlag } from "../common/interval.js";
import { url } from "../common/navigation.js";
import { byCategory } from "../common/quantities.js";
import { extent } from "../common/scales.js";
import { cards, usualProperties } from "../search/cards.js";
import { composition } from "./composition.js";
import { contributions } from "./contributions.js";

const [NEIGHBOURS, PAPERS, VALUES_LISTED] = [8, 50, 4];

export async function polymer(query, signal) {
  const binned = get("histograms", {}, signal).catch(() => undefined);
  const profile = await get("polymer", { polymer: query.get("polymer") }, signal);
  const { psmiles, names } = profile;
  const title =
    names[0] ?? (profile.comonomers.length > 1 ? "Unnamed copolymer" : "Unnamed polymer");
  document.title = `${names[0] ?? psmiles} · polyscreen`;
  const near = { near: psmiles, limit: NEIGHBOURS, properties: usualProperties() };
  const later = (content) => loading(h(), async (element) => fill(element, await content()));
  return h(
    ".page.polymer",
    {},
    h(
      "header",
      {},
      h("", {}, h("h1", {}, title, " ", origin(profile)), h("code", {}, psmiles)),
      h("a.button.primary", { href: url("/", { near: psmiles }) }, "Search near this"),
    ),
    h(
      ".columns",
      {},
      h(
        ".stack",
        {},
        contributions(psmiles, signal),
        composition(profile, signal),
        panel("Names and chemistry", facts(profile)),
        panel(
          "Papers",
          later(async () =>
            papers(await get("papers", { polymer: psmiles, limit: PAPERS }, signal)),
          ),
        ),
      ),
      panel(
        "Properties",
        later(async () => properties(profile.properties, await binned)),
      ),
    ),
    h("h2", {}, "Nearest neighbours"),
    later(async () => cards(await get("search", near, signal), await binned)),
  );
}

function origin({ id, is_hypothetical }) {
  if (id == null) return badge("not in the database", "warning");
  return is_hypothetical ? badge("hypothetical") : badge("known", "good");
}

function facts({ id, names, groups, backbone_groups, sa_score, entries }) {
  const link = (name) => (value) =>
    h(
      "a.badge",
      { href: url("/", { [name]: value }) },
      name === "collection" ? value : value.replace("_", " "),
    );
  const distinct = (name) => [...new Set(entries.map((entry) => entry[name]).filter(Boolean))];
  const listed = {
    "Also called": names.slice(1).map((name) => badge(name)),
    "In the backbone": backbone_groups.map(link("backbone_contains")),
    "Other groups": groups
      .filter((group) => !backbone_groups.includes(group))
      .map(link("contains")),
    "SA score": [`${sa_score.toFixed(1)}, where 1 is easy to make and 10 hard`],
    Collections: distinct("collection").map(link("collection")),
    "Your ids": distinct("external_id").map((text) => badge(text)),
    Id: id == null ? [] : [String(id)],
  };
  const filled = Object.entries(listed).filter(([, items]) => items.length);
  return h(
    "dl",
    {},
    filled.map(([term, items]) => [h("dt", {}, term), h("dd", {}, items)]),
  );
}

function papers({ rows }) {
  const paper = ({ title, journal, year, doi }) => {
    const href = doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
    const heading = href ? h("a", { href, rel: "noreferrer", target: "_blank" }, title) : title;
    return h("li", {}, heading, h(".muted", {}, [journal, year].filter(Boolean).join(", ")));
  };
  if (!rows.length) return h("p.muted", {}, "No stored paper mentions it.");
  return [
    h("ul.papers", {}, rows.map(paper)),
    rows.length === PAPERS && h("p.muted", {}, `The latest ${PAPERS}.`),
  ];
}

function properties(rows, binned) {
  const line = (about) => {
    const own = rows.filter((row) => row.property === about.key);
    const { predicted: value, low, high, in_domain: inDomain } = own[0];
    const imported = own.filter((row) => row.method);
    const marks = imported.map((row) => row.measured ?? row.simulated);
    const histogram = binned?.histograms[about.key];
    const spanned = [low, high, ...marks, histogram?.low, histogram?.high].filter((v) => v != null);
    const bar = intervalBar(about, { value, low, high, inDomain }, extent(spanned, about.isLog), {
      marks,
    });
    return h(
      "tr",
      {},
      h("td", {}, about.label, " ", h("small", {}, about.unit)),
      h("td.value", {}, outsideFlag(inDomain), h("strong", {}, about.format(value))),
      h(
        "td.range",
        {},
        bar,
        value != null && h("small", {}, `${about.format(low)} to ${about.format(high)}`),
      ),
      h("td", {}, measured(about, imported)),
    );
  };
  const group = ([category, members]) =>
    h("tbody", {}, h("tr.category", {}, h("th", { colspan: 4 }, category)), members.map(line));
  const headings = ["", "Predicted", "90% interval", "Measured"].map((text) => h("th", {}, text));
  const groups = byCategory([...new Set(rows.map((row) => row.property))]).map(group);
  return [
    h(".scrolling", {}, h("table.properties", {}, h("thead", {}, h("tr", {}, headings)), groups)),
    h(
      "p.muted",
      {},
      outsideFlag(false),
      "is outside the model's domain. Each bar spans the database.",
    ),
  ];
}

function measured(about, rows) {
  const item = ({ measured, simulated, method, source }) =>
    h(
      ".measurement",
      {},
      h("strong", {}, about.format(measured ?? simulated)),
      " ",
      h("small", {}, method === "experiment" ? source : `${method.toUpperCase()}, ${source}`),
    );
  const rest = rows.slice(VALUES_LISTED);
  return [
    rows.slice(0, VALUES_LISTED).map(item),
    rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), rest.map(item)),
  ];
}
