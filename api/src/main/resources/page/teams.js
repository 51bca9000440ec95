// How each team fares: how long its runs wait, how often they fail, its peak, and what it uses of what it has placed.
import { attempt } from "./api.js";
import { moment } from "./clock.js";
import { partsLink } from "./consumed.js";
import { h } from "./dom.js";
import { card, heading, noneIn, remark, reportCaveats, sentence, unlessRefused } from "./parts.js";
import { linkTo } from "./place.js";
import { list } from "./table.js";
import { windowOf } from "./time.js";
import { age, exact, hours, keysOf, nameOf, number, UNATTRIBUTED } from "./units.js";

const teamOf = (one) => one.team ?? UNATTRIBUTED;

export async function teams(query) {
  const asked = { cluster: query.cluster, groupBy: "team", ...windowOf(query, "7d") };
  // In turn, since a server works on few reports at once.
  const runs = await attempt(["runs"], asked);
  const placed = await attempt(["report"], { ...asked, basis: "placed", peak: true });
  const used = await attempt(["report"], { ...asked, basis: "used" });
  const team = { title: "Team", value: teamOf, cell: (one) => h("a", { href: partsLink({ groupBy: "team" }, { ...asked, basis: "placed" }, one) }, teamOf(one)) };
  return {
    title: "Teams",
    usualTime: "the last 7 days",
    settled: true,
    heard: runs.heard,
    content: [
      heading([], "Teams"),
      !placed.refused && reportCaveats(placed),
      card("waits", "Waits and failures", unlessRefused(runs, () => waits(runs, asked.since))),
      card("use", "Used beside placed", unlessRefused(used, () => use(used, team))),
      card("peaks", "The most that was placed at once", unlessRefused(placed, () => peaks(placed, team))),
    ],
  };
}

function waits({ items, recordsSince, notes }, since) {
  const count = (title, field, outcome) => ({
    title, numeric: true, value: (one) => one[field], cell: (one) => h("a", { href: linkTo(["runs"], { team: teamOf(one), since, outcome }) }, number(one[field])),
  });
  const known = (title, field, shown) => ({ title, numeric: true, value: (one) => one[field], cell: (one) => (one[field] === undefined ? "not known" : shown(one[field])) });
  return [
    list("waits", [
      { title: "Team", value: teamOf },
      count("Runs", "runs"), count("Failed", "failed", "failed"),
      known("Median wait", "waitP50Seconds", age), known("p95 wait", "waitP95Seconds", age), known("Disruptions", "disruptions", number),
    ], items, { key: teamOf, empty: "No run is on record for that time." }),
    recordsSince && remark(`Runs are on record only from ${moment(recordsSince)}.`),
    notes.map((note) => remark(sentence(note))),
  ];
}

function use({ items, ...answer }, team) {
  const pair = (title, field) => [
    { title: `${title} placed`, numeric: true, value: (one) => one.placed[field], cell: (one) => hours(one.placed[field]) },
    { title: `${title} used`, numeric: true, value: (one) => one[field], cell: (one) => (one.sampledShare > 0 ? hours(one[field]) : "not sampled") },
  ];
  return [
    list("use", [
      team,
      ...pair("Core-hours", "coreHours"), ...pair("GiB-hours", "gibHours"),
      { title: "Sampled", numeric: true, value: (one) => one.sampledShare, cell: (one) => `${Math.floor(100 * one.sampledShare)}%` },
    ], items.filter((one) => !one.idle).toSorted((one, other) => other.placed.coreHours - one.placed.coreHours), { key: teamOf, empty: noneIn(answer, "nothing was placed") }),
    remark("Use is sampled. What pods used while they were not sampled is in no figure."),
  ];
}

function peaks({ items, peak = {}, ...answer }, team) {
  const keys = keysOf([peak]).filter((key) => key.startsWith("requests."));
  return list("peaks", [
    team,
    ...keys.map((key) => ({ title: nameOf(key), numeric: true, value: (one) => one.peak[key] ?? 0, cell: (one) => exact(key, one.peak[key]) })),
  ], items.filter((one) => !one.idle), { key: teamOf, empty: noneIn(answer, "nothing was placed") });
}
