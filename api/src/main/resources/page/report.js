import { attempt, call } from "./api.js";
import { h } from "./dom.js";
import { card, heading, limitOf, more, notice, remark, select, sentence, table, unlessRefused } from "./parts.js";
import { choose, kindNames } from "./place.js";
import { counted, ZONE } from "./units.js";

const OWNER = ["cluster", "namespace", "team", "kind", "name"];

export async function report(query) {
  const { cluster, namespace, since = "7d", until, step, groupBy = "namespace", basis = "held", zone = ZONE } = query;
  const question = { cluster, namespace, since, until, step, groupBy, basis, zone };
  const answer = await attempt(["report"], question);
  return {
    title: "Report",
    // A report is long to work out, and is about a window that the reader has chosen.
    settled: !answer.passing,
    allClusters: !cluster,
    content: [
      heading([], "Report", !answer.refused && h("button", { type: "button", onclick: (event) => download(event.target, answer, question) }, "Download CSV")),
      card("question", null, form(question)),
      unlessRefused(answer, () => [caveats(answer), card("report", null, rows(answer, query))]),
    ],
  };
}

function form(question) {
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
    choice("Group by", "groupBy", ["namespace", "team", "tree", "parent", "application", "cluster"]),
    choice("Step", "step", [["", "none"], "hour", "day", "month"]),
    choice("Basis", "basis", ["held", "placed", "committed"]),
    h("button", { class: "primary" }, "Show"));
}

function caveats(answer) {
  const blind = answer.coverage.flatMap((part) => part.blindIntervals).length;
  const corrected = Math.max(0, ...answer.coverage.flatMap((part) => part.corrections ?? []).map((one) => Date.parse(one.at))) || null;
  return [
    answer.notes.map((note) => notice("warn", h("b", {}, "Partial. "), sentence(note))),
    blind > 0 && notice("warn", `${hours(answer.blindTotal.coreHours)} core-hours fall in ${counted(blind, "blind interval")}, where only what Kubernetes dates is certain.`),
    corrected && notice("warn", `The past in this window was last corrected at ${new Date(corrected).toLocaleString()}: an earlier report may differ.`),
  ];
}

function hours(value) {
  return value.toLocaleString("en-US", { minimumFractionDigits: 3, maximumFractionDigits: 3 });
}

function rows(answer, query) {
  const named = ["application", "tree", "parent"].includes(answer.groupBy) ? "name" : answer.groupBy;
  const items = answer.items.toSorted((one, other) => Date.parse(one.since) - Date.parse(other.since) || other.coreHours - one.coreHours);
  const shown = items.slice(0, limitOf(query));
  // Java has more ways to write an offset than a browser takes.
  const timeZone = answer.zone.replace(/^(UTC?|GMT)(?=[+-])/, "").replace(/^(Z|UT)$/, "UTC");
  const clock = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "short", timeZone });
  const moment = (time) => clock.format(new Date(time));
  const fields = OWNER.filter((field) =>
    field === named || (items.some((item) => field in item) && (field !== "cluster" || answer.coverage.length > 1)));
  const clusters = answer.coverage.map((part) => part.cluster + (part.origin === "simulated" ? " (simulated)" : "")).join(", ");
  const kindName = kindNames(shown);
  const amount = (title, field) => ({ title, numeric: true, cell: (item) => hours(item[field]) });
  return [
    table([
      answer.step && { title: "From", cell: (item) => item.since && moment(item.since) },
      ...fields.map((field) => ({
        title: field === named ? answer.groupBy : field,
        cell: (item) => (field === named && item.unattributed ? h("span", { class: "faint" }, "(none)") : field === "kind" ? kindName(item) : item[field]),
      })),
      amount("Core-hours", "coreHours"),
      amount("GiB-hours", "gibHours"),
      answer.total.gpuHours > 0 && amount("GPU-hours", "gpuHours"),
      answer.blindShare > 0 && { title: "Blind", numeric: true, cell: (item) => `${Math.ceil(item.blindShare * 1000) / 10}%` },
    ], [...shown, { ...answer.total, blindShare: answer.blindShare, [named]: h("b", {}, "Total") }]),
    shown.length < items.length && more(query),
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
