import { ask, attempt } from "./api.js";
import { h } from "./dom.js";
import { askHistory, historyCard } from "./history.js";
import { card, completionTable, doubts, heading, limitOf, more, remark, tiles, unlessRefused } from "./parts.js";
import { linkTo } from "./place.js";
import { quotaTable } from "./quota.js";
import { refusedCard } from "./refused.js";
import { applicationTable, rowsUnder } from "./tree.js";

const RECENT = 10;

export async function namespace(query, name) {
  const { cluster, at } = query;
  const [{ items: [totals], freshness }, history, completions] = await Promise.all([
    ask(["namespaces"], { cluster, at, namespace: name }),
    askHistory(name, query),
    at ? null : attempt(["completions"], { cluster, namespace: name, limit: RECENT }),
  ]);
  const refused = totals.refused && await attempt(["namespaces", name, "refused"], { cluster });
  return {
    title: name,
    freshness,
    content: [
      heading([["Namespaces", []]], name, h("div", { class: "controls" },
        h("a", { class: "button", href: linkTo(["fit"], { namespace: name, at: "" }) }, "Will it fit?"),
        h("a", { class: "button", href: linkTo(["report"], { namespace: name, groupBy: "parent", at: "" }) }, "Report"))),
      doubts(totals),
      tiles(totals),
      refused && refusedCard(refused),
      at ? remark("Quotas and measured use are not kept for the past.") : card("quotas", "Quota", quotaTable(totals.quotas)),
      historyCard(history, query),
      applications(totals, query),
      completions && card("completions", "Recent completions", unlessRefused(completions, ({ items }) => completionTable(name, items))),
    ],
  };
}

function applications(totals, query) {
  const all = rowsUnder(null, totals.applications);
  const shown = all.slice(0, limitOf(query));
  return card("applications", "Applications", applicationTable(shown), shown.length < all.length && more(query));
}
