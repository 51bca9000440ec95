import { attempt } from "./api.js";
import { h } from "./dom.js";
import { card, heading, notice, remark, sentence, table, unlessRefused } from "./parts.js";
import { applicationLink, choose, here, kindNames } from "./place.js";
import { human, keysOf, nameOf } from "./units.js";

const VERDICTS = { fits: ["good", "it fits"], does_not_fit: ["bad", "it does not fit"], cannot_tell: ["warn", "cannot tell"] };

/** It may hold secrets, so it stays out of the address and of storage. */
let manifest = "";

/** Once asked, the question is asked again with each update. */
export async function fit({ cluster, namespace }) {
  const answer = manifest && namespace ? await attempt(["namespaces", namespace, "fit"], { cluster }, { method: "POST", body: manifest }) : null;
  return {
    title: "Will it fit?",
    freshness: answer?.freshness,
    content: [
      heading([], "Will it fit?"),
      h("div", { class: "halves" },
        card("question", null, form(namespace)),
        card("answer", null, h("div", { role: "status" },
          answer ? unlessRefused(answer, verdict) : remark("Asking changes nothing, and reserves nothing.")))),
    ],
  };
}

function form(namespace) {
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = event.target.elements;
    manifest = fields.manifest.value;
    if (fields.namespace.value.trim() === here().query.namespace) {
      dispatchEvent(new Event("refresh"));
    } else {
      choose({ namespace: fields.namespace.value.trim() });
    }
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.target.form.requestSubmit();
    }
  };
  return h("form", { class: "stack", onsubmit },
    h("label", {}, "Namespace", h("input", { name: "namespace", value: namespace, required: true, spellcheck: "false" })),
    h("label", {}, "Manifest: a job of any operator, a schedule, a workload or a pod",
      h("textarea", { name: "manifest", rows: 18, required: true, spellcheck: "false", onkeydown }, manifest)),
    h("button", { class: "primary" }, "Ask"));
}

function trial({ verdict: result, executors, reason }, prefix = "") {
  const [level, words] = VERDICTS[result];
  return notice(level, h("b", {}, sentence(prefix + words).slice(0, -1), executors === undefined ? ". " : ` with ${executors} executors. `), sentence(reason));
}

function verdict(answer) {
  const resource = answer.binding?.resource;
  return [
    h("h2", {}, `${kindNames([answer])(answer)} ${answer.name}`),
    trial(answer),
    answer.refusals.slice(1).map((refusal) => notice("bad", sentence(refusal))),
    answer.alsoShort?.map((also) => notice("bad", `Also short by ${human(also.resource, also.shortfall)} ${nameOf(also.resource)} in quota ${also.quota}.`)),
    answer.admittedNow && answer.verdict === "does_not_fit" && remark("The API server would admit it now, on room that others are counting on."),
    answer.warnings?.map((warning) => notice("warn", sentence(warning))),
    answer.atMaxExecutors && trial(answer.atMaxExecutors, "At its maximum, "),
    answer.mostExecutors !== undefined && h("p", {}, `The most executors that fit: ${answer.mostExecutors}`),
    answer.podSets && table([
      { title: "Judged as", cell: (set) => `${set.application.name}: ${set.name}` },
      { title: "Count", numeric: true, cell: (set) => set.count },
      ...keysOf(answer.podSets.map((set) => set.amount)).map((key) => ({ title: nameOf(key), numeric: true, cell: (set) => human(key, set.amount[key]) })),
    ], answer.podSets),
    answer.largestHolders.length > 0 && table([
      { title: "Largest holders", cell: (holder) => h("a", { href: applicationLink(answer.namespace, holder) }, holder.name) },
      { title: "Kind", cell: kindNames(answer.largestHolders) },
      { title: `Committed ${nameOf(resource)}`, numeric: true, cell: (holder) => human(resource, holder.committed) },
    ], answer.largestHolders),
    answer.notConsidered.length > 0 && remark(`Not considered: ${answer.notConsidered.join("; ")}.`),
  ];
}
