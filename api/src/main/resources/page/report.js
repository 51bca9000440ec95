// A report, for a question that the reader puts, and its CSV.
import { call } from "./api.js";
import { moment } from "./clock.js";
import { askReport, FILTERS, reportRows } from "./consumed.js";
import { h } from "./dom.js";
import { card, heading, notice, question, remark, reportCaveats, sentence, unlessRefused } from "./parts.js";
import { linkWith } from "./place.js";
import { windowOf } from "./time.js";

const GROUPINGS = ["namespace", "team", "team,namespace", "team,application", "tree", "parent", "application", "pod", "queue", "outcome", "node", "cluster"];

/** Why the last download failed, and of which question. */
let failure = {};

export async function report(query) {
  const { cluster, namespace, team, name, shareIdle, step, groupBy = "namespace", basis = "held" } = query;
  const within = Object.fromEntries(Object.values(FILTERS).map((filter) => [filter, query[filter]]));
  const asked = { cluster, namespace, team, name, shareIdle, step, groupBy, basis, ...within, ...windowOf(query, "7d") };
  const answer = await askReport(asked);
  const narrowed = Object.entries(FILTERS).filter(([, filter]) => query[filter]).map(([level, filter]) =>
    h("a", { class: "button", href: linkWith({ [filter]: "" }), title: "Take this filter off" }, `${level}: ${query[filter]} ×`));
  return {
    title: "Report",
    usualTime: "the last 7 days",
    // A report is long to work out, and is about a window that the reader has chosen.
    settled: true,
    heard: answer.heard,
    allClusters: !cluster,
    content: [
      heading([], "Report", !answer.refused && h("button", { type: "button", onclick: () => download(answer, asked) }, "Download CSV")),
      failure.of === answer && notice("bad", sentence(`the download failed: ${failure.message}`)),
      question(asked, [
        ["Namespace", "namespace", "all"],
        ["Team", "team", "all"],
        /application|tree|parent|pod/.test(groupBy) && ["Name", "name", "all"],
        ["Group by", "groupBy", [...new Set([...GROUPINGS, groupBy])]],
        ["Step", "step", [["", "none"], "hour", "day", "week", "month"]],
        ["Basis", "basis", ["held", "placed", "committed"]],
        (answer.currency || shareIdle) && ["Idle", "shareIdle", [["", "apart"], ["true", "shared"]]],
      ]),
      narrowed.length > 0 && h("div", { id: "filters", class: "controls" }, narrowed),
      unlessRefused(answer, () => [reportCaveats(answer), card("report", null, reportRows(answer, asked), remark("The CSV has every row and resource, exact."))]),
    ],
  };
}

/** Of what is shown: "7d" would have moved on by now, and so would what is known of an end that is still to come. */
async function download(answer, asked) {
  const knownUntil = new Date(Math.max(...answer.coverage.map((part) => Date.parse(part.until)))).toISOString();
  const window = { since: answer.since, until: asked.until && answer.until, knownUntil };
  const before = failure;
  try {
    const csv = await call(["report"], { ...asked, ...window, format: "csv" }, (response) => response.blob(), { lasting: true });
    const days = [answer.since, knownUntil].map((time) => moment(time).slice(0, 10));
    const link = h("a", { href: URL.createObjectURL(csv), download: `podledger-${days.join("-")}.csv` });
    link.click();
    URL.revokeObjectURL(link.href);
    failure = {};
  } catch (error) {
    failure = { of: answer, message: error.message };
  }
  if (failure.of !== before.of) {
    dispatchEvent(new CustomEvent("refresh", { detail: { reuse: true } }));
  }
}
