import { adviceCard } from "./advice.js";
import { ask, attempt } from "./api.js";
import { h } from "./dom.js";
import { badge, card, doubts, figure, figureColumns, heading, remark, tiles, unlessRefused } from "./parts.js";
import { applicationLink, kindNames } from "./place.js";
import { runList } from "./runs.js";
import { list, MOST_ROWS, table } from "./table.js";
import { applicationList, rowsUnder, whole } from "./tree.js";
import { keysOf, nameOf, PODS } from "./units.js";

const MOST_PODS = 2000;

export async function application(query, namespace, kind, name) {
  const { cluster, at } = query;
  const path = ["namespaces", namespace, "applications", kind, name];
  const [found, pods, advice, runs] = await Promise.all([
    ask(path, { cluster, at }),
    ...(at ? [] : [
      attempt([...path, "pods"], { cluster, limit: MOST_PODS }),
      attempt(["advice"], { cluster, namespace, all: "true", limit: MOST_ROWS }),
      attempt(["completions"], { cluster, namespace, kind, name, limit: 10 }),
    ]),
  ]);
  const family = found.tree && await attempt(["namespaces"], { cluster, namespace, at });
  const tags = [found.team && `team ${found.team}`, found.queue && `queue ${found.queue}`, ...Object.entries(found.labels ?? {}).map((label) => label.join("="))];
  const parent = found.parent && h("span", {}, "from ", h("a", { href: applicationLink(namespace, found.parent) }, found.parent.name));
  return {
    title: name,
    freshness: found.freshness,
    content: [
      heading([["Namespaces", []], [namespace, ["namespaces", namespace]]], name,
        h("div", { class: "controls" }, h("span", { class: "remark" }, [kindNames([found])(found), ...tags].filter(Boolean).join(" · ")), parent, badge(found.state))),
      doubts(found),
      tiles(whole(found)),
      family && card("children", "Children", unlessRefused(family, ({ items }) => applicationList("children", rowsUnder(found, items[0].applications)))),
      card("sum", "How it adds up", sums(found)),
      at ? remark("Pods and advice are not kept for the past: `podledger replay --pods` lists the pods of any instant.") : [
        card("pods", "Pods", unlessRefused(pods, podList)),
        adviceCard(advice, found),
        runs.items?.length > 0 && card("completions", "Runs that have ended", runList(runs.items)),
      ],
    ],
  };
}

/** Rows of a name, what it means, and an amount. */
function amountTable(rows, keys) {
  return table([
    { title: "Part", cell: ([name]) => name },
    { title: "Is", cell: ([, meaning]) => h("span", { class: "remark" }, meaning) },
    ...keys.map((key) => ({ title: nameOf(key), numeric: true, cell: ([, , amount]) => figure(key, amount[key]) })),
  ], rows);
}

function sums(found) {
  const rows = [
    ["held", "what its own live pods are charged", found.held],
    ["declared", found.tree ? "what its spec asks for beyond its descendants" : "what its spec asks for", found.declared],
    ["reserved", "what it has been promised", found.reserved],
    ["committed", "the largest of held, declared and reserved", found.committed],
    ["whole tree", "committed by it and its descendants", found.tree?.committed],
    ["waiting", "what it will ask for when it is resumed", found.waiting],
    ["recurring", "one run of its schedule", found.recurring],
    ["rest of the namespace", found.tree ? "committed by all others, its descendants too" : "committed by all others", found.restOfNamespace.committed],
  ].filter(([name, , amount]) => !["declared", "reserved", "whole tree", "waiting", "recurring"].includes(name) || amount?.[PODS]);
  return amountTable(rows, [PODS, ...keysOf(rows.map(([, , amount]) => amount))]);
}

/** Those that do no work come first. */
function podList({ items, continue: cutOff }) {
  const pods = items.toSorted((one, other) => Boolean(other.idle) - Boolean(one.idle));
  return list("pods", [
    { title: "Pod", value: (pod) => pod.name, cell: (pod) => h("details", {}, h("summary", {}, pod.name), arithmetic(pod)) },
    { title: "Phase", value: (pod) => pod.idle ?? pod.phase, cell: (pod) => (pod.idle ? badge(pod.idle, "warn") : badge(pod.phase)) },
    { title: "Node", value: (pod) => pod.nodeName },
    ...figureColumns(pods).slice(1),
  ], pods, { key: (pod) => pod.uid, empty: "It has no pods.", cutOff });
}

function arithmetic({ arithmetic: sum, notCharged, problem }) {
  const steps = sum && [
    ...sum.containers.map((container) => [container.name, `${container.role} container`, container.amount]),
    ["steady", "app containers and sidecars", sum.steady],
    ["start-up", "the largest init step", sum.startup],
    ["pod level", "replaces the larger of those", sum.podLevel],
    ["overhead", "added on top", sum.overhead],
    ["charge", "what quota counts", sum.total],
  ].filter(([name, , amount], index) => index < sum.containers.length || name === "charge" || Object.keys(amount).length > 0);
  return [
    doubts({ problem }),
    notCharged && remark(`It is not charged: ${notCharged}.`),
    steps && amountTable(steps, [...keysOf([sum.total]), ...Object.keys(sum.total).filter((key) => key.startsWith("limits."))]),
  ];
}
