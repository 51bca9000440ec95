import { ask, attempt } from "./api.js";
import { h } from "./dom.js";
import { badge, card, doubts, figureColumns, heading, limitOf, more, table } from "./parts.js";
import { linkTo, linkWith } from "./place.js";
import { pressure } from "./quota.js";
import { counted, CPU, human, MEMORY, money, nameOf } from "./units.js";

const TYPING_MS = 150;
let timer;

export async function overview(query) {
  const { cluster, at, search } = query;
  // Quotas are not kept for the past.
  const sortBy = at && (query.sortBy ?? "pressure") === "pressure" ? "cpu" : (query.sortBy ?? "pressure");
  const page = await ask(["namespaces"], { cluster, at, search: search?.trim(), sortBy, limit: limitOf(query) });
  // Nodes are not for every token or every ingester, and the list does without them.
  const capacity = !at && (await attempt(["capacity"], { cluster }));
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
      capacity?.total?.nodes > 0 && capacityTiles(capacity),
      card("namespaces", null,
        table(columns, page.items, { key: (item) => item.namespace, sortedBy: sortBy, empty }),
        page.continue && more(query)),
    ],
  };
}

function capacityTiles({ total, currency }) {
  const tile = (key, title, large, beside) => h("div", { class: "card", "data-key": key },
    h("dt", {}, title),
    h("dd", { class: "large" }, large),
    h("dd", { class: "remark" }, beside.map(([text, value]) => h("span", {}, `${text} `, h("b", {}, value)))));
  const keys = [CPU, MEMORY, ...Object.keys(total.allocatable).filter((key) => /\/(gpu$|mig-)/.test(key))];
  return h("dl", { id: "capacity", class: "tiles" },
    keys.map((key) => tile(key, `${nameOf(key)} allocatable`, human(key, total.allocatable[key]), ["placed", "idle"].map((figure) => [figure, human(key, total[figure][key])]))),
    currency && tile("cost", `an hour of ${counted(total.nodes, "node")}`, money(total.hourlyCost, currency), [["idle", money(total.hourlyIdleCost, currency)]]));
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
