import { ask, attempt } from "./api.js";
import { askChanges, changesCard } from "./changes.js";
import { h } from "./dom.js";
import { askHistory, historyCard } from "./history.js";
import { card, doubts, heading, remark, tiles, unlessRefused } from "./parts.js";
import { linkTo } from "./place.js";
import { queuesCard } from "./queues.js";
import { followsQuotas, quotaTable, tightResource } from "./quota.js";
import { refusedCard } from "./refused.js";
import { runList } from "./runs.js";
import { windowOf } from "./time.js";
import { applicationList, rowsUnder } from "./tree.js";

const RECENT = 10;

export async function namespace(query, name) {
  const { cluster, at, zone } = query;
  const recent = (outcome) => !at && attempt(["completions"], { cluster, namespace: name, outcome, topLevel: true, limit: RECENT, ...windowOf(query) });
  const [{ items: [totals], freshness }, history, changes, queues, ...runs] = await Promise.all([
    ask(["namespaces"], { cluster, at, zone, namespace: name }),
    askHistory(name, query),
    askChanges(name, query),
    at ? {} : attempt(["queues"], { cluster, namespace: name }),
    recent("failed"),
    recent(),
  ]);
  const tight = tightResource(totals);
  // Only some applications count against a quota with scopes, and the server says which.
  const scoped = tight && totals.quotas[0].scopes?.length > 0;
  const refused = !at && (totals.refused || scoped) && await attempt(["namespaces", name, "refused"], { cluster });
  const sized = scoped ? undefined : tight;
  const noQuota = !followsQuotas(freshness) ? "Its quotas are not known: ingest may not read them."
    : queues.items?.length ? "This namespace has no ResourceQuota beside its queues." : "This namespace has no quota.";
  const button = (text, section, more) => h("a", { class: "button", href: linkTo([section], { namespace: name, at: "", ...more }) }, text);
  return {
    title: name,
    usualTime: "now, and the last 24 hours",
    freshness,
    content: [
      heading([["Namespaces", []]], name, h("div", { class: "controls" },
        button("Will it fit?", "fit"), button("Advice", "advice"), button("Report", "report", { groupBy: "tree" }))),
      doubts(totals),
      tiles(totals),
      refused && refusedCard(refused),
      queuesCard(queues, true),
      totals.quotas ? card("quotas", "Quota", quotaTable(totals.quotas, noQuota)) : remark("Quotas were not kept at that time."),
      card("applications", "Applications", applicationList("applications", rowsUnder(null, totals.applications, sized), sized, refused?.items)),
      historyCard(history, query),
      changesCard(changes, query),
      !at && card("completions", "The latest failures, and the latest runs", recentRuns(...runs), h("p", {}, h("a", { href: linkTo(["runs"], { namespace: name }) }, "Search all its runs"))),
    ],
  };
}

function recentRuns(failed, latest) {
  return unlessRefused(failed.refused ? failed : latest, () => runList([...failed.items, ...latest.items.filter((one) => one.outcome !== "failed")]));
}
