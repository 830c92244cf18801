// The filters that are not bounds, and the ranking.

import { choice, field, h, select } from "../common/dom.js";
import { propertyMenu, vocabulary } from "../common/quantities.js";
import { add, change } from "./state.js";

const PLACES = [
  ["contains", "contains"],
  ["lacks", "lacks"],
  ["backbone_contains", "backbone has"],
  ["backbone_lacks", "backbone lacks"],
];

export function section(title, open, ...children) {
  return h("details", { open, "aria-label": title }, h("summary", {}, title), children);
}

/** A box whose text is taken, and cleared, by Enter or by its button. */
export function entry(label, placeholder, take, { before, list } = {}) {
  const input = h("input", { "aria-label": label, placeholder, list, spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (text) take(text);
  };
  return h("form.entry", { onsubmit }, before, input, h("button", { "aria-label": label }, "+"));
}

export function optionFilters(query) {
  const bound = (name, label) => ({
    "aria-label": label,
    onchange: (event) => change({ [name]: event.target.value.trim() }),
  });
  const box = (name, label, attributes) =>
    field(
      label,
      h("input", { ...bound(name, label), value: query.getAll(name).join(","), ...attributes }),
    );
  const either = (name, yes, no) => {
    const options = [
      ["", "Any"],
      ["false", no],
      ["true", yes],
    ];
    return choice(name, options, query.get(name) ?? "", (value) => change({ [name]: value }));
  };
  const adding = (name, label) => {
    const attributes = { "aria-label": label, onchange: (event) => add(name, event.target.value) };
    return field(label, propertyMenu(attributes, "", [["", "Add a property…"]]));
  };
  const place = select({ "aria-label": "Where the pattern is" }, PLACES);
  const collections = [["", "Any"], ...vocabulary.collections.map((name) => [name, name])];
  const ignoring = h("input", {
    type: "checkbox",
    checked: query.get("ignore_domain") === "true",
    onchange: (event) => change({ ignore_domain: event.target.checked && "true" }),
  });
  return [
    section(
      "Chemistry",
      true,
      h(
        ".pair",
        {},
        box("without", "Without elements", { placeholder: "F, Cl" }),
        box("only", "Only elements", { placeholder: "C, N, O" }),
      ),
      entry("Add a pattern", "a named group, or SMARTS", (text) => add(place.value, text), {
        before: place,
        list: "groups",
      }),
      h(
        "datalist",
        { id: "groups" },
        vocabulary.groups.map((value) => h("option", { value })),
      ),
      box("max_sa_score", "Highest SA score (1 is easy to make, 10 hard)", {
        type: "number",
        step: "any",
      }),
      either("copolymer", "Copolymer", "Homopolymer"),
    ),
    section(
      "Origin",
      true,
      either("hypothetical", "Hypothetical", "Known"),
      either("mentioned", "In papers", "Not in papers"),
      field(
        "Collection",
        select(bound("collection", "Collection"), collections, query.get("collection")),
      ),
    ),
    location.pathname === "/" &&
      section(
        "Ranking",
        true,
        box("near", "Near a polymer", { placeholder: "a name or a PSMILES" }),
        query.has("near") && adding("near_by", "Near in these, instead of by fingerprint"),
        entry("Pareto goals", "Pareto goals: tg, density:min", (text) => change({ pareto: text })),
        h(
          ".pair",
          {},
          box("diverse", "A diverse pick of", { type: "number", min: 1 }),
          box("limit", "At most", { type: "number", min: 1 }),
        ),
        adding("properties", "Also show"),
        h("label.check", {}, ignoring, "Rank out-of-domain predictions like any other"),
      ),
  ];
}
