import { attempt, call } from "./api.js";
import { h } from "./dom.js";
import { card, costOf, heading, limitOf, more, notice, remark, reportCaveats, select, sentence, table, unlessRefused } from "./parts.js";
import { choose, kindNames } from "./place.js";
import { hours, UNATTRIBUTED, ZONE } from "./units.js";

const OWNER = ["cluster", "namespace", "team", "kind", "name", "nodeClass"];
const FIELDS = { application: "name", tree: "name", parent: "name", node: "nodeClass" };
const GROUPINGS = ["namespace", "team", "team,namespace", "team,application", "tree", "parent", "application", "node", "cluster"];

export async function report(query) {
  const { cluster, namespace, team, shareIdle, since = "7d", until, step, groupBy = "namespace", basis = "held", zone = ZONE } = query;
  const question = { cluster, namespace, team, shareIdle, since, until, step, groupBy, basis, zone };
  const answer = await attempt(["report"], question);
  return {
    title: "Report",
    // A report is long to work out, and is about a window that the reader has chosen.
    settled: !answer.passing,
    allClusters: !cluster,
    content: [
      heading([], "Report", !answer.refused && h("button", { type: "button", onclick: (event) => download(event.target, answer, question) }, "Download CSV")),
      card("question", null, form(question, answer.currency || shareIdle)),
      unlessRefused(answer, () => [reportCaveats(answer), card("report", null, rows(answer, query))]),
    ],
  };
}

function form(question, priced) {
  const onsubmit = (event) => {
    event.preventDefault();
    choose({ ...Object.fromEntries(new FormData(event.target)), limit: "" });
    dispatchEvent(new Event("refresh"));
  };
  const text = (label, name, placeholder) => h("label", {}, label, h("input", { name, placeholder, value: question[name], size: 14 }));
  const choice = (label, name, choices) => select(label, name, question[name] ?? "", choices, (event) => event.target.form.requestSubmit());
  return h("form", { class: "controls fields", onsubmit },
    text("Since", "since", "7d or 2026-03-01"),
    text("Until", "until", "now"),
    text("Zone", "zone", "UTC"),
    text("Namespace", "namespace", "all"),
    text("Team", "team", "all"),
    choice("Group by", "groupBy", [...new Set([...GROUPINGS, question.groupBy])]),
    choice("Step", "step", [["", "none"], "hour", "day", "month"]),
    choice("Basis", "basis", ["held", "placed", "committed"]),
    priced && choice("Idle", "shareIdle", [["", "apart"], ["true", "shared"]]),
    h("button", { class: "primary" }, "Show"));
}

function rows(answer, query) {
  const levels = new Map([answer.groupBy, ...(answer.thenBy ?? [])].map((level) => [FIELDS[level] ?? level, level]));
  const items = answer.items.toSorted((one, other) => Date.parse(one.since) - Date.parse(other.since) || Boolean(one.idle) - Boolean(other.idle) || other.cost - one.cost || other.coreHours - one.coreHours);
  const shown = items.slice(0, limitOf(query));
  // Java has more ways to write an offset than a browser takes.
  const timeZone = answer.zone.replace(/^(UTC?|GMT)(?=[+-])/, "").replace(/^(Z|UT)$/, "UTC");
  const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short", timeZone });
  const moment = (time) => clock.format(new Date(time));
  const fields = OWNER.filter((field) =>
    levels.has(field) || (items.some((item) => field in item) && (field !== "cluster" || answer.coverage.length > 1)));
  const clusters = answer.coverage.map((part) => part.cluster + (part.origin === "simulated" ? " (simulated)" : "")).join(", ");
  const kindName = kindNames(shown);
  const amount = (title, field) => ({ title, numeric: true, cell: (item) => !item.idle && hours(item[field]) });
  const faint = (text) => h("span", { class: "faint" }, text);
  const owner = (item, field) => {
    if (item.label || item.idle) {
      return field === "nodeClass" && item.nodeClass ? [field === fields[0] && faint("idle: "), item.nodeClass] : field === fields[0] && (item.label ?? faint("idle"));
    }
    return field === "kind" ? kindName(item) : field === "team" ? (item.teams?.join(", ") ?? item.team ?? faint(UNATTRIBUTED)) : (item[field] ?? faint("(none)"));
  };
  return [
    table([
      answer.step && { title: "From", cell: (item) => item.since && moment(item.since) },
      ...fields.map((field) => ({ title: levels.get(field) ?? field, cell: (item) => owner(item, field) })),
      amount("Core-hours", "coreHours"),
      amount("GiB-hours", "gibHours"),
      answer.total.gpuHours > 0 && amount("GPU-hours", "gpuHours"),
      answer.currency && { title: "Cost", numeric: true, cell: (item) => costOf(item, answer.currency) },
      answer.blindShare > 0 && { title: "Blind", numeric: true, cell: (item) => `${Math.ceil(item.blindShare * 1000) / 10}%` },
    ], [...shown, { ...answer.total, blindShare: answer.blindShare, label: h("b", {}, "Total") }]),
    shown.length < items.length && more(query),
    answer.unattributed && remark(`${Math.ceil(answer.unattributed.share * 1000) / 10}% of the core-hours are ${UNATTRIBUTED}, mostly in ${answer.unattributed.namespaces.slice(0, 3).map((place) => place.namespace).join(", ")}.`),
    remark(`From ${moment(answer.since)} to ${moment(answer.until)} (${timeZone}), for ${clusters}. The CSV has every row and resource, exact.`),
  ];
}

/** Of the window that is shown: "7d" would have moved on by now. */
async function download(button, { since, until }, question) {
  try {
    const csv = await (await call(["report"], { ...question, since, until, format: "csv" })).blob();
    const link = h("a", { href: URL.createObjectURL(csv), download: `podledger-${since.slice(0, 10)}-${until.slice(0, 10)}.csv` });
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    button.closest(".heading").after(notice("bad", sentence(`the download failed: ${error.message}`)));
  }
}
