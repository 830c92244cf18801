// Building elements. Strings only ever become text nodes, so users' text stays text.

import { url } from "./navigation.js";

function build(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** `h("a.chip", {href}, "text")`. Lists of children are flattened, and blanks left out. */
export function h(selector = "", attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, attributes, children);
}

export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(element, classes, attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function problem(error) {
  return h("p.problem", { role: "alert" }, error.message);
}

/** Runs `work`, which fills `element`. Meanwhile it looks busy, and a failure is shown in it. */
export function loading(element, work) {
  const turn = (element.turn = Symbol());
  element.ariaBusy = "true";
  work(element)
    .catch((error) => error.name === "AbortError" || fill(element, problem(error)))
    .finally(() => element.turn === turn && (element.ariaBusy = null));
  return element;
}

export function drawing(psmiles, width, height) {
  const src = url("/api/drawing", { psmiles, width, height });
  return h("img.drawing", { loading: "lazy", src, width, height, alt: psmiles });
}

export function panel(title, ...children) {
  return h("section.panel", {}, h("h2", {}, title), children);
}

export function field(label, control) {
  return h("label.field", {}, label, control);
}

/** `options` are pairs of a value and its label. */
export function select(attributes, options, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, options.map(option));
}

export function choice(label, options, chosen, onChoose) {
  const button = ([value, text]) => {
    const state = { "aria-pressed": String(value === chosen), onclick: () => onChoose(value) };
    return h("button", { type: "button", ...state }, text);
  };
  return h(".choice", { role: "group", "aria-label": label }, options.map(button));
}

/** A form whose fields go to `act` as an object, and which shows what comes of it. */
export function form(selector, act, ...children) {
  const outcome = h(".outcome", { role: "status" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (outcome.ariaBusy) return;
    const fields = Object.fromEntries(new FormData(event.target));
    loading(outcome, async () => fill(outcome, await act(fields, outcome)));
  };
  return h(`form${selector}`, { onsubmit }, children, outcome);
}

/** `columns` maps each heading to the function of a row that gives its cell. */
export function table(columns, rows, whenEmpty) {
  if (!rows.length) return h("p.muted", {}, whenEmpty);
  const cells = (row) => Object.values(columns).map((cell) => h("td", {}, cell(row)));
  const headings = Object.keys(columns).map((heading) => h("th", {}, heading));
  const body = h(
    "tbody",
    {},
    rows.map((row) => h("tr", {}, cells(row))),
  );
  return h(".scrolling", {}, h("table", {}, h("thead", {}, h("tr", {}, headings)), body));
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, {}, text);
}
