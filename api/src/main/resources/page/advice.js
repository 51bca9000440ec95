import { h } from "./dom.js";
import { card, remark, table, unlessRefused } from "./parts.js";
import { kindOf } from "./place.js";
import { age, counted, CPU, human, MEMORY, money, nameOf } from "./units.js";

/** What is learned from a run belongs to its schedule, which outlives it. */
export function adviceCard(answer, application) {
  const names = (item, wanted) => wanted && item.name === wanted.name && kindOf(item) === kindOf(wanted);
  return card("advice", "Advice", unlessRefused(answer, ({ items, currency }) => {
    const advice = items.find((item) => names(item, application) || names(item, application.parent));
    return advice ? [containers(advice, currency), advice.spark && edits(advice.spark)] : remark("There is no advice for it yet: that needs samples of its pods' use.");
  }));
}

function containers(advice, currency) {
  const amount = (title, figure, key) => ({
    title,
    numeric: true,
    cell: (row) => (figure === "requests" || key in row.uncappedTarget ? human(key, row[figure][key]) : "–"),
  });
  return table([
    { title: "Container", cell: (row) => row.name },
    ...[CPU, MEMORY].flatMap((key) => [amount(nameOf(key), "requests", key), amount("target", "target", key), amount("saving", "saving", key)]),
    currency && { title: "Saves an hour", numeric: true, cell: (row) => row.hourlySaving && money(row.hourlySaving, currency) },
    { title: "Learned from", cell: (row) => evidence(row.history) },
  ], advice.containers);
}

function evidence({ samples, since, until, oomKills }) {
  const span = age((Date.parse(until) - Date.parse(since)) / 1000);
  return `${counted(samples, "sample")} over ${span}${oomKills ? `, ${counted(oomKills, "OOM kill")}` : ""}`;
}

function edits(spark) {
  return [
    h("pre", {}, spark.edits.map((edit) => `${edit.field}: ${edit.value}`).join("\n")),
    remark(`From ${counted(spark.runs, "run")}. ${spark.caveat}`),
  ];
}
