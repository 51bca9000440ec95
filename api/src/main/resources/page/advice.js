// What workloads should request: the list of those worth a change, and one workload's edits.
import { attempt } from "./api.js";
import { h } from "./dom.js";
import { badge, card, heading, notice, onlyNow, question, remark, unlessRefused } from "./parts.js";
import { kindNames, kindOf, linkTo } from "./place.js";
import { list, MOST_ROWS, table } from "./table.js";
import { age, counted, CPU, exact, MEMORY, money, nameOf } from "./units.js";

const MEANING = "Requests and targets are for one pod. A saving is for all of a workload's pods, while they run.";

export async function advice(query) {
  const { cluster, namespace, kind, name, all } = query;
  const answer = await attempt(["advice"], { cluster, namespace, kind, name, all: name ? "true" : all, limit: MOST_ROWS });
  return {
    title: name ? `Advice for ${name}` : "Advice",
    freshness: answer.freshness,
    content: name ? [heading([["Advice", ["advice"]], [namespace, ["namespaces", namespace]]], name), adviceCard(answer)] : [
      heading([], "Advice"),
      onlyNow(query),
      question(query, [["Namespace", "namespace", "all"], ["Show", "all", [["", "what will run again"], ["true", "all"]]]]),
      card("advice", null, unlessRefused(answer, workloads)),
    ],
  };
}

function workloads({ items, leftOut, currency, continue: cutOff }) {
  const link = (item) => h("a", { href: linkTo(["advice"], { namespace: item.namespace, kind: kindOf(item), name: item.name }) }, item.name);
  return [
    list("advice", [
      { title: "Workload", value: (item) => item.name, cell: (item) => [link(item), item.oneOff && badge("one-off", "plain"), item.thinEvidence && badge("little evidence", "warn")] },
      { title: "Namespace", value: (item) => item.namespace },
      { title: "Kind", value: kindNames(items) },
      ...savings(currency),
    ], items, { key: (item) => `${item.namespace}/${kindOf(item)}/${item.name}`, empty: "There is no advice yet: that needs an hour of samples of a workload's use.", cutOff }),
    remark(`A saving is for all of a workload's pods, while they run. Left out: ${counted(leftOut.oneOff, "one-off run")}, and ${leftOut.thinEvidence} with too little evidence.`),
  ];
}

function savings(currency) {
  const shown = (value, format) => (value < 0 ? badge(`needs ${format(-value)} more`, "warn") : format(value ?? 0));
  return [
    ...[CPU, MEMORY].map((key) => ({ title: `Saves ${nameOf(key)}`, numeric: true, value: (row) => row.saving[key], cell: (row) => shown(row.saving[key], (value) => exact(key, value)) })),
    currency && { title: "Saves an hour", numeric: true, value: (row) => row.hourlySaving, cell: (row) => row.hourlySaving && shown(row.hourlySaving, (value) => money(value, currency)) },
  ];
}

/** What is learned from a run belongs to its schedule, or to the name that its own was generated from: both outlive it. */
export function adviceCard(answer, application) {
  const names = (item, wanted) => wanted && kindOf(item) === kindOf(wanted) && (item.name === wanted.name || (item.name.endsWith("-") && wanted.name.startsWith(item.name)));
  return card("advice", "Advice", unlessRefused(answer, ({ items, currency }) => {
    const item = items.find((one) => !application || names(one, application) || names(one, application.parent));
    return !item ? remark("There is no advice for it yet: that needs samples of its pods' use.") : [
      item.thinEvidence && notice("warn", "This rests on too few samples, or on less than an hour, to act on."),
      containers(item, currency),
      remark(MEANING),
      edits(item),
      item.spark && remark(`From ${counted(item.spark.runs, "run")}. ${item.spark.caveat}`),
    ];
  }));
}

function containers(item, currency) {
  const amount = (title, figure, key) => ({ title, numeric: true, cell: (row) => (figure === "requests" || key in row.uncappedTarget ? exact(key, row[figure][key]) : "–") });
  return table([
    { title: "Container", cell: (row) => row.name },
    { title: "Pods", numeric: true, cell: (row) => row.pods },
    ...[CPU, MEMORY].flatMap((key) => [amount(nameOf(key), "requests", key), amount(`${nameOf(key)} target`, "target", key)]),
    ...savings(currency),
    { title: "Learned from", cell: (row) => evidence(row.history) },
  ], item.containers);
}

function evidence({ samples, since, until, oomKills }) {
  const span = age((Date.parse(until) - Date.parse(since)) / 1000);
  return `${counted(samples, "sample")} over ${span}${oomKills ? `, ${counted(oomKills, "OOM kill")}` : ""}`;
}

/** As a command that can be pasted. */
function edits({ patch, spark, ...item }) {
  const quoted = (text) => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const target = patch?.local ? "--local -o yaml -f MANIFEST" : `${quoted(`${kindOf(item).toLowerCase()}/${item.name}`)} -n ${quoted(item.namespace)}`;
  return patch ? h("pre", {}, `kubectl patch ${target} --type ${patch.type} -p ${quoted(JSON.stringify(patch.body))}`)
    : spark && h("pre", {}, spark.edits.map((edit) => `--conf ${edit.field}=${edit.value}`).join(" \\\n"));
}
