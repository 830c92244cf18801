// Properties and their ratios: how each is named, scaled and printed.

import { h, select } from "./dom.js";

export const vocabulary = {};

// Shorter than the registry's labels, for axes and cards.
const SHORT = { tg: "Tg", tm: "Tm", td: "Td", limiting_oxygen_index: "Oxygen index" };

export function learn(answer) {
  Object.assign(vocabulary, answer);
}

export function temperatureUnit() {
  return localStorage.temperature === "°C" ? "°C" : "K";
}

export function isModelled(key) {
  return vocabulary.modelled.includes(key);
}

/** `text` is a key, or two with a slash. The server's values go through `shown` to be displayed. */
export function quantity(text) {
  const parts = text.split("/").map((part) => {
    const key = part.trim();
    return (
      vocabulary.properties.find((known) => known.key === key) ?? { key, label: key, unit: "1" }
    );
  });
  const stored = parts.length > 1 || parts[0].unit === "1" ? "" : parts[0].unit;
  const unit = stored === "K" ? temperatureUnit() : stored;
  const shown = (value) => (unit === "°C" && stored === "K" ? value - 273.15 : value);
  const printedUnit = unit.replace("cm3", "cm³");
  const withUnit = (name) => (unit ? `${name} (${printedUnit})` : name);
  const label = parts.map((part) => subscripts(part.label)).join(" / ");
  const short = parts.map(shortName).join(" / ");
  return {
    key: parts.map((part) => part.key).join(" / "),
    category: parts.length > 1 ? "ratios" : parts[0].category,
    isLog: parts.every((part) => part.scale === "log10"),
    label,
    short,
    title: withUnit(label),
    unit: printedUnit,
    shown,
    format: (value) => (value == null ? "" : number(shown(value), stored === "K")),
    /** The text of a bound, from limits in the shown unit. */
    bound(low, high) {
      const limit = (value) =>
        unit === "°C" ? `${value} C` : stored === "K" ? `${value} K` : value;
      if (high == null) return `${this.key} > ${limit(low)}`;
      return `${low == null ? "" : `${limit(low)} < `}${this.key} < ${limit(high)}`;
    },
  };
}

function shortName({ key, label }) {
  const name = label.replace(/^(\w+) permeability/, "P($1)").replace(/ of the (\w+)/, " ($1)");
  return SHORT[key] ?? subscripts(name.replace(/ against the hydrogen electrode/, " vs SHE"));
}

function subscripts(text) {
  return text.replace(/\b(CO|O|N|H|CH)([24])\b/g, (_, atoms, n) => atoms + (n === "2" ? "₂" : "₄"));
}

export function number(value, whole = false) {
  const size = Math.abs(value);
  let text = value.toPrecision(3);
  if (size >= 1e6 || (size < 1e-3 && size > 0 && !whole)) text = value.toExponential(1);
  else if (whole || size >= 99.95 || size === 0) text = count(Math.round(value) || 0);
  return text.replace(/^-/, "−");
}

export function count(value) {
  return value.toLocaleString("en");
}

export function byCategory(keys) {
  const groups = new Map();
  for (const each of keys.map(quantity)) {
    groups.set(each.category, [...(groups.get(each.category) ?? []), each]);
  }
  return [...groups];
}

/** A menu of the properties that have a model, after the `first` options. */
export function propertyMenu(attributes, chosen, first = []) {
  const menu = select(attributes, first, chosen);
  for (const [label, members] of byCategory(vocabulary.modelled)) {
    const options = members.map(({ key, label }) =>
      h("option", { value: key, selected: key === chosen }, label),
    );
    menu.append(h("optgroup", { label }, options));
  }
  // A ratio, or a name that only the server knows, may have come in the URL.
  if (chosen && menu.value !== chosen) {
    menu.append(h("option", { value: chosen, selected: true }, quantity(chosen).short));
  }
  return menu;
}
