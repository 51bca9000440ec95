import { attempt, call } from "./api.js";
import { h } from "./dom.js";
import { badge, card, costOf, heading, notice, question, remark, reportCaveats, sentence, unlessRefused } from "./parts.js";
import { kindNames, linkWith } from "./place.js";
import { list } from "./table.js";
import { hours, UNATTRIBUTED, ZONE } from "./units.js";

const OWNER = ["cluster", "namespace", "team", "kind", "name", "queue", "outcome", "nodeClass"];
const FIELDS = { application: "name", tree: "name", parent: "name", node: "nodeClass" };
/** Where a row leads when a figure is followed down. */
const NEXT_LEVEL = { team: "application", namespace: "application" };
const GROUPINGS = ["namespace", "team", "team,namespace", "team,application", "tree", "parent", "application", "queue", "outcome", "node", "cluster"];

/** Why the last download failed, until one succeeds. */
let failure = "";

export async function report(query) {
  const { cluster, namespace, team, name, shareIdle, since = "7d", until, step, groupBy = "namespace", basis = "held", zone = ZONE } = query;
  const asked = { cluster, namespace, team, name, shareIdle, since, until, step, groupBy, basis, zone };
  const answer = await attempt(["report"], asked);
  return {
    title: "Report",
    // A report is long to work out, and is about a window that the reader has chosen.
    settled: !answer.passing,
    allClusters: !cluster,
    content: [
      heading([], "Report", !answer.refused && h("button", { type: "button", onclick: () => download(answer, asked) }, "Download CSV")),
      failure && notice("bad", sentence(`the download failed: ${failure}`)),
      question(asked, [
        ["Since", "since", "7d or 2026-03-01"],
        ["Until", "until", "now"],
        ["Zone", "zone", "UTC"],
        ["Namespace", "namespace", "all"],
        ["Team", "team", "all"],
        ["Group by", "groupBy", [...new Set([...GROUPINGS, groupBy])]],
        ["Step", "step", [["", "none"], "hour", "day", "week", "month"]],
        ["Basis", "basis", ["held", "placed", "committed"]],
        (answer.currency || shareIdle) && ["Idle", "shareIdle", [["", "apart"], ["true", "shared"]]],
      ]),
      unlessRefused(answer, () => [reportCaveats(answer), card("report", null, rows(answer))]),
    ],
  };
}

function rows(answer) {
  const levels = new Map([answer.groupBy, ...(answer.thenBy ?? [])].map((level) => [FIELDS[level] ?? level, level]));
  const items = answer.items.toSorted((one, other) => Date.parse(one.since) - Date.parse(other.since) || Boolean(one.idle) - Boolean(other.idle) || other.cost - one.cost || other.coreHours - one.coreHours);
  const moment = clockOf(answer);
  const fields = OWNER.filter((field) =>
    levels.has(field) || (items.some((item) => field in item) && (field !== "cluster" || answer.coverage.length > 1)));
  const clusters = answer.coverage.map((part) => part.cluster + (part.origin === "simulated" ? " (simulated)" : "")).join(", ");
  const kindName = kindNames(items);
  const amount = (title, field) => ({ title, numeric: true, value: (item) => item[field], cell: (item) => !item.idle && hours(item[field]) });
  const faint = (text) => h("span", { class: "faint" }, text);
  const owner = (item, field) => {
    if (item.label || item.idle) {
      return field === "nodeClass" && item.nodeClass ? [field === fields[0] && faint("idle: "), item.nodeClass] : field === fields[0] && (item.label ?? faint("idle"));
    }
    if (NEXT_LEVEL[field] && levels.has(field) && !levels.has("name")) {
      const value = item[field] ?? UNATTRIBUTED;
      return h("a", { href: linkWith({ [field]: value, groupBy: NEXT_LEVEL[field], ...(item.cluster && { cluster: item.cluster }) }) }, value);
    }
    return field === "kind" ? kindName(item) : field === "team" ? (item.teams?.join(", ") ?? item.team ?? faint(UNATTRIBUTED)) : (item[field] ?? faint("(none)"));
  };
  return [
    list("report", [
      answer.step && { title: "From", value: (item) => item.since, cell: (item) => item.since && moment(item.since) },
      ...fields.map((field) => ({ title: levels.get(field) ?? field, value: (item) => item[field], cell: (item) => owner(item, field) })),
      amount("Core-hours", "coreHours"),
      amount("GiB-hours", "gibHours"),
      answer.total.gpuHours > 0 && amount("GPU-hours", "gpuHours"),
      answer.currency && { title: answer.basis === "placed" ? "Cost" : "Cost, placed", numeric: true, value: (item) => item.cost, cell: (item) => costOf(item, answer.currency) },
      answer.blindShare > 0 && { title: "Blind", numeric: true, value: (item) => item.blindShare, cell: (item) => item.blindShare > 0 && badge(`${Math.ceil(item.blindShare * 1000) / 10}%`, "warn") },
    ], items, { footer: { ...answer.total, blindShare: answer.blindShare, label: h("b", {}, "Total of all rows") }, empty: "Nothing was held in that time." }),
    levels.has("name") && remark("For the pods behind a row, ask podledger replay --pods with the same window and --name."),
    answer.unattributed && remark(`${Math.ceil(answer.unattributed.share * 1000) / 10}% of the core-hours are ${UNATTRIBUTED}, mostly in ${answer.unattributed.namespaces.slice(0, 3).map((place) => place.namespace).join(", ")}.`),
    remark(`From ${moment(answer.since)} to ${moment(answer.until)} (${answer.zone}), for ${clusters}. The CSV has every row and resource, exact.`),
  ];
}

function clockOf({ zone }) {
  // Java has more ways to write an offset than a browser takes.
  const timeZone = zone.replace(/^(UTC?|GMT)(?=[+-])/, "").replace(/^(Z|UT)$/, "UTC");
  const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short", timeZone });
  return (time) => clock.format(new Date(time));
}

/** Of the time that is shown: "7d" would have moved on by now, and so would what is known of an end that is still to come. */
async function download(answer, asked) {
  const until = new Date(Math.max(...answer.coverage.map((part) => Date.parse(part.until)))).toISOString();
  const failed = failure;
  try {
    const csv = await call(["report"], { ...asked, since: answer.since, until, format: "csv" }, (response) => response.blob(), { lasting: true });
    const days = [answer.since, until].map(clockOf(answer)).map((time) => time.slice(0, 10));
    const link = h("a", { href: URL.createObjectURL(csv), download: `podledger-${days.join("-")}.csv` });
    link.click();
    URL.revokeObjectURL(link.href);
    failure = "";
  } catch (error) {
    failure = error.message;
  }
  if (failure !== failed) {
    dispatchEvent(new CustomEvent("refresh", { detail: { reuse: true } }));
  }
}
