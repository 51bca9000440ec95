import { ask } from "./api.js";
import { h } from "./dom.js";
import { badge, card, doubts, figureColumns, heading, limitOf, more, table } from "./parts.js";
import { linkTo, linkWith } from "./place.js";
import { pressure } from "./quota.js";

const TYPING_MS = 150;
let timer;

export async function overview(query) {
  const { cluster, at, search } = query;
  // Quotas are not kept for the past.
  const sortBy = at && (query.sortBy ?? "pressure") === "pressure" ? "cpu" : (query.sortBy ?? "pressure");
  const page = await ask(["namespaces"], { cluster, at, search: search?.trim(), sortBy, limit: limitOf(query) });
  const columns = [
    { title: "Namespace", sort: "name", cell: name },
    !at && { title: "Tightest quota", sort: "pressure", cell: pressure },
    ...figureColumns(page.items, ["cpu", "memory"]),
  ];
  const empty = search ? `No namespace has “${search}” in its name.` : at ? "Nothing is on record for that time." : "The cluster has no namespaces.";
  return {
    title: "Namespaces",
    freshness: page.freshness,
    content: [
      heading([], "Namespaces", searchBox(search)),
      doubts({ blind: page.blind }),
      card("namespaces", null,
        table(columns, page.items, { key: (item) => item.namespace, sortedBy: sortBy, empty }),
        page.continue && more(query)),
    ],
  };
}

function name(item) {
  return [
    h("a", { href: linkTo(["namespaces", item.namespace]) }, item.namespace),
    item.unreadable > 0 && badge(`${item.unreadable} unreadable`, "warn"),
  ];
}

function searchBox(search) {
  const oninput = ({ target }) => {
    clearTimeout(timer);
    target.typing = true;
    // Each letter is no place to go back to.
    timer = setTimeout(() => {
      target.typing = false;
      if (target.isConnected) {
        location.replace(linkWith({ search: target.value, limit: "" }));
      }
    }, TYPING_MS);
  };
  return h("input", { id: "search", type: "search", value: search, placeholder: "Search  ( / )", "aria-label": "Search namespaces", oninput });
}
