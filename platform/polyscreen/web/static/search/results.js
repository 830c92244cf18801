// The matches as a ranked list, and the ways to take them elsewhere.

import { get } from "../common/api.js";
import { choice, fill, h, loading } from "../common/dom.js";
import { url } from "../common/navigation.js";
import { count, propertyMenu } from "../common/quantities.js";
import { cards, usualProperties } from "./cards.js";
import { change, wholeSearch } from "./state.js";

const PAGE = 24;
const MOST_SHOWN = 1536;

export async function results(element, query, binned, signal) {
  const search = wholeSearch();
  const properties = search.properties.length ? search.properties : usualProperties();
  const most = Number(query.get("limit") ?? Infinity);
  // With these, the limit decides which polymers are found, not just how many are listed.
  const isWhole = query.has("diverse") || (query.has("near") && query.has("limit"));

  async function show(shown) {
    const limit = isWhole ? query.get("limit") : Math.min(shown, most);
    const answer = await get("search", { ...search, properties, limit }, signal);
    const ranges = await binned;
    if (signal.aborted) return;
    const hasMore = !isWhole && answer.rows.length === shown && shown < Math.min(most, MOST_SHOWN);
    const onclick = () => loading(element, () => show(2 * shown));
    fill(
      element,
      h(".toolbar", {}, sorting(query), exports(query.has("near") ? { ...search, limit } : search)),
      answer.notes.map((note) => h("p.notice", {}, note)),
      cards(answer, ranges),
      hasMore && h("button.more", { onclick }, `Show more than these ${count(shown)}`),
    );
  }
  await show(PAGE);
}

function sorting(query) {
  const [key, direction] = (query.get("sort") ?? "").split(":");
  const usual = [
    ["near", "Nearness"],
    ["pareto", "First Pareto goal"],
    ["bounds", "Chance of meeting the bounds"],
  ];
  const first = [
    ["", usual.find(([name]) => query.has(name))?.[1] ?? "Order added"],
    ["sa_score", "SA score"],
  ];
  if (query.has("bounds") && (query.has("near") || query.has("pareto")))
    first.push(["chance", "Chance"]);
  const onchange = (event) => change({ sort: event.target.value });
  const directions = [
    ["max", "Highest"],
    ["min", "Lowest"],
  ];
  const chosen = direction ?? (key === "sa_score" ? "min" : "max");
  return [
    h("label.inline", {}, "Rank by", propertyMenu({ onchange }, key, first)),
    key && choice("First", directions, chosen, (first) => change({ sort: `${key}:${first}` })),
  ];
}

export function exports(search) {
  const sql = h(".sql");
  const file = ([format, name]) =>
    h("a.button", { href: url("/api/export", { ...search, format }) }, name);
  const toggleSql = async () =>
    fill(sql, !sql.firstChild && h("pre", { tabindex: 0 }, (await get("search/sql", search)).sql));
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(location.href);
    target.textContent = "Copied";
  };
  return [
    h(
      ".exports",
      { role: "group", "aria-label": "Export" },
      h("span.muted", {}, "Export"),
      Object.entries({ csv: "CSV", xlsx: "Excel", parquet: "Parquet" }).map(file),
      h("button", { onclick: () => loading(sql, toggleSql) }, "SQL"),
      navigator.clipboard && h("button", { onclick: copy }, "Copy link"),
    ),
    sql,
  ];
}
