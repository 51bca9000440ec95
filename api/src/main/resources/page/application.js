import { adviceCard } from "./advice.js";
import { ask, attempt } from "./api.js";
import { consumedCard } from "./consumed.js";
import { h } from "./dom.js";
import { badge, card, doubts, figure, figureColumns, heading, notice, remark, sentence, tiles, unlessRefused } from "./parts.js";
import { applicationLink, kindNames, kindOf, linkTo } from "./place.js";
import { runList } from "./runs.js";
import { list, MOST_ROWS, table } from "./table.js";
import { windowOf } from "./time.js";
import { applicationList, keyOf, rowsUnder, whole } from "./tree.js";
import { keysOf, nameOf, PODS } from "./units.js";

const RECENT = 10;

export async function application(query, namespace, kind, name) {
  const { cluster, at, zone } = query;
  const path = ["namespaces", namespace, "applications", kind, name];
  const runs = await attempt(["completions"], { cluster, namespace, kind, name, limit: RECENT, ...windowOf(query) });
  const ended = runs.items?.length > 0 && card("completions", "Runs that have ended", runList(runs.items),
    runs.continue && h("p", {}, h("a", { href: linkTo(["runs"], { namespace, search: name, show: "all" }) }, "See all its runs")));
  const trail = [["Namespaces", []], [namespace, ["namespaces", namespace]]];
  const consumed = await consumedCard(query, "pod", { namespace, ofApplication: `${kind}/${name}` });
  const found = await ask(path, { cluster, at, zone }).catch((error) => (error.status === 404 && (ended || consumed) ? null : Promise.reject(error)));
  if (!found) {
    return { title: name, content: [heading(trail, name), notice("plain", at ? "It held nothing at that instant." : "It is no longer in the cluster."), ended, consumed] };
  }
  const family = (found.tree || at) && await attempt(["namespaces"], { cluster, namespace, at, zone, pods: at && "true" });
  const tags = [found.team && `team ${found.team}`, found.queue && `queue ${found.queue}`, ...Object.entries(found.labels ?? {}).map((label) => label.join("="))];
  const parent = found.parent && h("span", {}, "from ", h("a", { href: applicationLink(namespace, found.parent) }, found.parent.name));
  const refusal = !at && await refusalOf(found);
  return {
    title: name,
    freshness: found.freshness,
    content: [
      heading(trail, name, h("div", { class: "controls" },
        h("span", { class: "remark" }, [kindNames([found])(found), ...tags].filter(Boolean).join(" · ")), parent, refusal ? badge("refused", "bad") : badge(found.state))),
      doubts(found),
      refusal && notice("bad", h("b", {}, "Not starting. "), sentence(refusal.reason)),
      tiles(whole(found)),
      found.tree && card("children", "Children", unlessRefused(family, ({ items }) => applicationList("children", rowsUnder(found, items[0].applications)))),
      card("sum", "How it adds up", sums(found)),
      at ? card("pods", "Its own pods and claims", unlessRefused(family, ({ items }) => pastPods(found, items[0].pods ?? []))) : await present(found, path),
      consumed,
      !at && ended,
    ],
  };
}

async function refusalOf({ cluster, namespace, ...found }) {
  const { refused } = await ask(["namespaces", namespace], { cluster });
  const { items } = refused ? await attempt(["namespaces", namespace, "refused"], { cluster }) : {};
  return items?.find((refusal) => keyOf(refusal.application) === keyOf(found));
}

async function present(found, path) {
  const { cluster, namespace, name } = found;
  const claimed = Object.keys(whole(found).held).filter((key) => key === "persistentvolumeclaims" || key.endsWith(".deviceclass.resource.k8s.io/devices"));
  const [pods, advice, ...claims] = await Promise.all([
    attempt([...path, "pods"], { cluster, limit: MOST_ROWS }),
    attempt(["advice"], { cluster, namespace, all: "true", limit: MOST_ROWS }),
    ...claimed.map((holding) => attempt(["namespaces", namespace, "pods"], { cluster, kind: kindOf(found), name, holding, limit: MOST_ROWS })),
  ]);
  return [
    card("pods", "Pods", unlessRefused(pods, podList)),
    claims.length > 0 && card("claims", "Claims", unlessRefused(claims.find((answer) => answer.refused) ?? {}, () => claimList(claims))),
    adviceCard(advice, found),
  ];
}

function heldColumns(rows) {
  const keys = [...new Set(rows.flatMap((row) => Object.keys(row.held)))].filter((key) => /^requests\.|\/devices$/.test(key));
  return keys.map((key) => ({ title: nameOf(key), numeric: true, value: (row) => row.held[key], cell: (row) => figure(key, row.held[key]) }));
}

function claimList(answers) {
  const claims = [...new Map(answers.flatMap(({ items }) => items).map((claim) => [claim.uid, claim])).values()];
  return list("claims", [
    { title: "Claim", value: (claim) => claim.name },
    { title: "Kind", value: (claim) => claim.kind },
    { title: "Phase", value: (claim) => claim.phase, cell: (claim) => badge(claim.phase) },
    ...heldColumns(claims),
  ], claims, { key: (claim) => claim.uid, cutOff: answers.some((answer) => answer.continue) });
}

function pastPods(found, all) {
  const pods = all.filter((pod) => keyOf(pod.application) === keyOf(found));
  return list("pods", [{ title: "Name", value: (pod) => pod.name }, ...heldColumns(pods)], pods, { key: (pod) => pod.uid, empty: "None is on record for that instant." });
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
    ["held", "what its own live pods and claims are charged", found.held],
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
