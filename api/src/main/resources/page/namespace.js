import { ask, attempt } from "./api.js";
import { h } from "./dom.js";
import { askHistory, historyCard } from "./history.js";
import {
  badge, card, completionTable, doubts, figureColumns, heading, limitOf, more, remark, table, tiles, unlessRefused,
} from "./parts.js";
import { applicationLink, kindOf, linkTo } from "./place.js";
import { quotaTable } from "./quota.js";
import { CPU } from "./units.js";

const RECENT = 10;

export async function namespace(query, name) {
  const { cluster, at } = query;
  const [{ items: [totals], freshness }, history, completions] = await Promise.all([
    ask(["namespaces"], { cluster, at, namespace: name }),
    askHistory(name, query),
    at ? null : attempt(["completions"], { cluster, namespace: name, limit: RECENT }),
  ]);
  return {
    title: name,
    freshness,
    content: [
      heading([["Namespaces", []]], name, h("div", { class: "controls" },
        h("a", { class: "button", href: linkTo(["fit"], { namespace: name, at: "" }) }, "Will it fit?"),
        h("a", { class: "button", href: linkTo(["report"], { namespace: name, groupBy: "parent", at: "" }) }, "Report"))),
      doubts(totals),
      tiles(totals),
      at ? remark("Quotas and measured use are not kept for the past.") : card("quotas", "Quota", quotaTable(totals.quotas)),
      historyCard(history, query),
      applications(totals, query),
      completions && card("completions", "Recent completions", unlessRefused(completions, ({ items }) => completionTable(name, items))),
    ],
  };
}

function applications(totals, query) {
  const size = (application) => application.committed[CPU] ?? 0;
  const all = totals.applications.toSorted((one, other) => size(other) - size(one));
  const shown = all.slice(0, limitOf(query));
  const link = (application) => h("a", { href: applicationLink(totals.namespace, application) }, application.name);
  return card("applications", "Applications",
    table([
      { title: "Application", cell: (application) => [link(application), application.problem && badge("flagged", "warn")] },
      { title: "Kind", cell: (application) => application.kind },
      !query.at && { title: "State", cell: (application) => badge(application.state) },
      ...figureColumns(shown),
    ], shown, { key: (application) => `${kindOf(application)}/${application.name}`, empty: "It has no applications." }),
    shown.length < all.length && more(query));
}
