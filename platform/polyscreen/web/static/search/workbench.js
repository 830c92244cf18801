// The search: filters on the left, and their matches as a list, a scatter plot or a map.

import { get } from "../common/api.js";
import { fill, h, loading } from "../common/dom.js";
import { url } from "../common/navigation.js";
import { count } from "../common/quantities.js";
import { examples } from "./examples.js";
import { histogramFilters } from "./histograms.js";
import { map } from "./map.js";
import { optionFilters } from "./options.js";
import { results } from "./results.js";
import { scatter } from "./scatter.js";
import { filters, remove, terms } from "./state.js";

const TABS = { "/": ["Results", results], "/scatter": ["Scatter", scatter], "/map": ["Map", map] };

const [sidebar, heading, tally, content] = [
  h("aside.filters"),
  h(),
  h("span.tally"),
  h(".content"),
];
const element = h(".workbench", {}, sidebar, h(".findings", {}, heading, content));
let lastBinned = { bounds: [], histograms: {} };

export function workbench(query, signal) {
  const [, view] = TABS[location.pathname];
  const chosen = terms(view === results);
  const binning = get("histograms", filters(), signal);
  // With a mistake in the search, the filters stay as they were, and the view explains.
  const binned = binning.catch(() => ({ ...lastBinned, bounds: [], matches: null }));
  if (!element.isConnected) fill(content);
  fill(
    heading,
    view === results && !chosen.length && examples(),
    chosen.length > 0 && chips(chosen),
    h(".tabs", {}, tabs(query), tally),
  );
  binned.then((answer) => {
    if (signal.aborted) return;
    lastBinned = answer;
    fill(tally, answer.matches != null && describeCounts(answer));
    keepingPlace(() => fill(sidebar, histogramFilters(answer), optionFilters(query)));
  });
  loading(content, () => view(content, query, binned, signal));
  return element;
}

function tabs(query) {
  const tab = ([path, [name]]) =>
    h("a", { href: url(path, query), "aria-current": path === location.pathname && "page" }, name);
  return h("nav", { "aria-label": "Views" }, Object.entries(TABS).map(tab));
}

function chips(chosen) {
  const chip = ({ name, value, text }) => {
    const button = { "aria-label": `Remove ${text}`, onclick: () => remove(name, value) };
    return h("span.chip", { title: text }, h("span", {}, text), h("button", button, "×"));
  };
  return h(".chips", {}, chosen.map(chip), h("a", { href: location.pathname }, "Clear"));
}

function describeCounts({ total, matches, total_is_exact, matches_is_exact }) {
  const rough = (value, isExact) =>
    isExact ? count(value) : `about ${count(+value.toPrecision(2))}`;
  const all = `${rough(total, total_is_exact)} polymers`;
  if (!terms(false).length) return all;
  return [h("strong", {}, rough(matches, matches_is_exact)), ` of ${all} pass the filters`];
}

/** Rebuilding the filters must not move the user's focus, typing, scrolling or open sections. */
function keepingPlace(rebuild) {
  const labelled = (selector) => [...sidebar.querySelectorAll(selector)].filter((e) => e.ariaLabel);
  const wasOpen = new Map(labelled("details").map((section) => [section.ariaLabel, section.open]));
  const { scrollTop } = sidebar;
  const focused = sidebar.contains(document.activeElement) ? document.activeElement : null;
  const typed = focused?.matches("input") && focused.value !== focused.defaultValue;
  focused?.addEventListener("change", (event) => event.stopImmediatePropagation(), true);
  rebuild();
  for (const section of labelled("details"))
    section.open = wasOpen.get(section.ariaLabel) ?? section.open;
  const again = labelled("input, select").find(
    (control) => control.ariaLabel === focused?.ariaLabel,
  );
  again?.focus({ preventScroll: true });
  if (again && typed && again.value !== focused.value) resumeTyping(again, focused.value);
  sidebar.scrollTop = scrollTop;
}

function resumeTyping(input, text) {
  input.value = text;
  // A browser sees no change in text that a script has put there.
  const commit = () => input.value === text && input.dispatchEvent(new Event("change"));
  input.onblur = commit;
  input.onkeydown = (event) => void (event.key === "Enter" && commit());
}
