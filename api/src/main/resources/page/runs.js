// Runs that have ended: a search among them, and each by its id.
import { ask, attempt } from "./api.js";
import { moment, periodOf } from "./clock.js";
import { h } from "./dom.js";
import { badge, card, costOf, heading, notice, question, remark, tile, unlessRefused } from "./parts.js";
import { applicationLink, kindNames, kindOf, linkTo, linkWith } from "./place.js";
import { limitOf, more, searchBox, table } from "./table.js";
import { windowOf } from "./time.js";
import { keyOf } from "./tree.js";
import { age, CPU, hours, human, MEMORY, number } from "./units.js";

const ORDERS = { Run: ["name"], Finished: ["latest", "earliest"], Waited: ["wait"] };
const OUTCOMES = [["", "any"], "failed", "succeeded", "deleted", "superseded", "unknown"];

const secondsOf = (one) => one.startedAt && (Date.parse(one.finishedAt) - Date.parse(one.startedAt)) / 1000;

/** There can be millions, so the server searches and sorts them. */
export async function runs(query) {
  const { cluster, namespace, team, outcome, show, sortBy = "latest" } = query;
  const search = query.search?.trim();
  const period = search && periodOf(search);
  const answer = await attempt(["completions"], {
    cluster, namespace, team, outcome, sortBy, topLevel: show !== "all", limit: limitOf(query), ...windowOf(query), ...(period || { search }),
  });
  // A slip in a name must not pass for a namespace in which nothing ran.
  const known = namespace && answer.items?.length === 0 && await attempt(["namespaces", namespace, "history"], { cluster, points: 1 });
  const order = (title) => {
    const [first, second = first] = ORDERS[title] ?? [];
    const now = [first, second].includes(sortBy) && (["latest", "wait"].includes(sortBy) ? "descending" : "ascending");
    return first && { now, link: linkWith({ sortBy: sortBy === first ? second : first }) };
  };
  return {
    title: "Runs",
    usualTime: "all that is on record",
    freshness: answer.freshness,
    content: [
      heading([], "Runs"),
      question(query, [["Outcome", "outcome", OUTCOMES], ["Namespace", "namespace", "all"], ["Team", "team", "all"], ["Show", "show", [["", "top-level runs"], ["all", "also their parts"]]]]),
      answer.recordsSince && remark(`Runs are on record only from ${moment(answer.recordsSince)}.`),
      card("runs", null, unlessRefused(known?.status === 404 ? known : answer, ({ items }) => [
        h("div", { class: "controls tools" },
          searchBox("search", query.search, "Search for a name, or a time"),
          h("span", { class: "remark count" }, answer.continue ? `the first ${number(items.length)}` : `${number(items.length)} in all`)),
        runList(items, order),
        answer.continue && more("limit", limitOf(query)),
      ])),
    ],
  };
}

/** In the order given. `order` says where the heading of a column leads. */
export function runList(all, order = () => undefined) {
  const kindName = kindNames(all);
  const isChild = (one) => one.topLevel && (one.topLevel.name !== one.name || kindOf(one.topLevel) !== kindOf(one));
  const varies = (field) => all.some((one) => one[field] !== all[0][field]);
  return table([
    { title: "Run", value: (one) => one.name, cell: (one) => h("a", { href: linkTo(["runs", one.id], { at: "" }) }, one.name) },
    { title: "Outcome", value: (one) => one.outcome, cell: (one) => badge(one.outcome) },
    { title: "Finished", value: (one) => one.finishedAt, cell: (one) => h("time", { datetime: one.finishedAt }, moment(one.finishedAt)) },
    varies("namespace") && { title: "Namespace", value: (one) => one.namespace },
    varies("team") && { title: "Team", value: (one) => one.team },
    { title: "Kind", value: kindName, cell: (one) => [kindName(one), isChild(one) && h("small", { class: "faint" }, ` of ${one.topLevel.name}`)] },
    all.some((one) => one.waitSeconds > 0) && { title: "Waited", numeric: true, value: (one) => one.waitSeconds, cell: (one) => one.waitSeconds >= 0 && age(one.waitSeconds) },
    { title: "Took", numeric: true, value: secondsOf, cell: (one) => one.startedAt && age(secondsOf(one)) },
    all.some((one) => one.cost) && { title: "Cost", numeric: true, value: (one) => one.cost, cell: (one) => one.cost && costOf(one, one.currency) },
    all.some(errorOf) && { title: "Error", value: errorOf, cell: (one) => errorOf(one) && h("span", { class: "prose" }, errorOf(one)) },
  ].map((column) => column && { ...column, order: order(column.title) }), all, { key: (one) => one.id, empty: "No such run is on record." });
}

export async function run({ cluster }, id) {
  const one = await ask(["completions", id], { cluster });
  const metered = one.resourceSeconds;
  const facts = [
    ["Kind", kindOf(one)],
    ["Team", one.team],
    ["Part of", one.topLevel && kindOf(one.topLevel) + one.topLevel.name !== kindOf(one) + one.name && one.topLevel.name],
    ["Queue", one.queue],
    ["Created", one.createdAt && moment(one.createdAt)],
    ["Waited", one.waitSeconds === undefined ? "not known" : age(one.waitSeconds)],
    ["Disruptions", disruptionsOf(one)],
    ["Started", one.startedAt && moment(one.startedAt)],
    ["Finished", moment(one.finishedAt)],
    ["Attempt", one.attempt],
    ["Spark's name", one.sparkName],
    ["Spark's id", one.sparkApplicationId],
    ["Id", one.id],
  ].filter(([, value]) => value);
  return {
    title: one.name,
    freshness: one.freshness,
    content: [
      heading([["Runs", ["runs"]], [one.namespace, ["namespaces", one.namespace]]], one.name, badge(one.outcome)),
      errorOf(one) && notice("bad", errorOf(one)),
      one.outcome === "unknown" && notice("warn", "It went while the cluster was not being followed, so nothing says how it ended."),
      metered ? one.blindShare > 0 && notice("warn", `${Math.ceil(100 * one.blindShare)}% of its time was blind, so its figures may be off.`)
        : notice("warn", "It had ended when it was first seen, so what it held is not known."),
      metered && h("dl", { id: "figures", class: "tiles" },
        tile("cpu", "core-hours", hours((metered[CPU] ?? 0) / 3.6e6), [["peak", human(CPU, one.peak[CPU])]]),
        tile("memory", "GiB-hours", hours((metered[MEMORY] ?? 0) / 3600 / 2 ** 30), [["peak", human(MEMORY, one.peak[MEMORY])]]),
        one.cost && tile("cost", "cost", costOf(one, one.currency))),
      card("run", null,
        table([{ title: "Fact", cell: ([name]) => name }, { title: "Value", cell: ([, value]) => h("span", { class: "prose" }, value) }], facts),
        Object.keys(one.peak ?? {}).length > 0 && h("p", {}, h("a", { href: applicationLink(one.namespace, one, { at: midway(one) }) }, "See it halfway through its run")),
        metered && h("p", {}, h("a", { href: podsLink(one) }, "See what each of its pods consumed"))),
    ],
  };
}

function podsLink(one) {
  const level = one.topLevel && keyOf(one.topLevel) !== keyOf(one) ? "ofApplication" : "ofTree";
  const until = new Date(Date.parse(one.meteredUntil ?? one.observedAt) + 1).toISOString();
  return linkTo(["report"], { cluster: one.cluster, namespace: one.namespace, [level]: keyOf(one), groupBy: "pod", since: one.meteredSince, until });
}

function disruptionsOf({ disruptions }) {
  return disruptions ? Object.entries(disruptions).map(([reason, count]) => `${count} × ${reason}`).join(", ") || "none" : "not known";
}

function midway(one) {
  return new Date((Date.parse(one.meteredSince) + Date.parse(one.meteredUntil ?? one.observedAt)) / 2).toISOString();
}

/** The cause first, where the message does not have it. */
function errorOf({ failure, errorMessage = "" }) {
  if (!failure || errorMessage.includes(failure.reason)) {
    return errorMessage;
  }
  const cause = failure.reason === "Error" ? `exit code ${failure.exitCode}` : failure.reason;
  return [failure.pod ? `${cause} in ${failure.pod}` : cause, errorMessage].filter(Boolean).join(": ");
}
