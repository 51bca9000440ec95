import { attempt } from "./api.js";
import { h } from "./dom.js";
import { card, heading, notice, onlyNow, remark, sentence, unlessRefused } from "./parts.js";
import { applicationLink, kindNames, linkWith } from "./place.js";
import { table } from "./table.js";
import { counted, exact, human, keysOf, nameOf } from "./units.js";

const VERDICTS = { fits: ["good", "it fits"], does_not_fit: ["bad", "it does not fit"], cannot_tell: ["warn", "cannot tell"] };

/** A manifest may hold secrets, so it stays out of the address and of storage. */
let draft = "";
/** The manifest and the namespace of the verdict, until either is edited. */
let asked;

/** Once asked, the question is asked again with each update. */
export async function fit(query) {
  const { cluster } = query;
  const question = asked;
  const post = (path) => attempt(path, { cluster }, { method: "POST", body: question.manifest });
  const named = question && await post(["manifest-namespaces"]);
  const namespace = named?.items?.[0] ?? question?.namespace;
  const answer = named?.refused ? named : namespace && await post(["namespaces", namespace, "fit"]);
  const waiting = question && !namespace ? "The manifest names no namespace: type one." : "Asking changes nothing, and reserves nothing.";
  return {
    title: "Will it fit?",
    freshness: answer?.freshness,
    content: [
      heading([], "Will it fit?"),
      onlyNow(query),
      h("div", { class: "halves" },
        card("question", null, form(query.namespace)),
        card("answer", null, h("div", { role: "status" }, answer && question === asked ? unlessRefused(answer, verdict) : remark(waiting)))),
    ],
  };
}

function form(namespace) {
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = event.target.elements;
    draft = fields.manifest.value;
    asked = { manifest: draft, namespace: fields.namespace.value.trim() };
    location.replace(linkWith({ namespace: asked.namespace }));
    dispatchEvent(new Event("refresh"));
    document.getElementById("answer").scrollIntoView({ block: "nearest" });
  };
  const oninput = ({ target }) => {
    draft = target.form.elements.manifest.value;
    if (asked) {
      asked = undefined;
      dispatchEvent(new CustomEvent("refresh", { detail: { reuse: true } }));
    }
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.target.form.requestSubmit();
    }
  };
  return h("form", { class: "stack", onsubmit, oninput },
    h("label", {}, "Namespace, for manifests that name none", h("input", { name: "namespace", value: namespace, spellcheck: "false" })),
    h("label", {}, "Manifests, or a rendered chart",
      h("textarea", { name: "manifest", rows: 18, required: true, spellcheck: "false", onkeydown }, draft)),
    h("button", { class: "primary" }, "Ask"));
}

function trial({ verdict: result, executors, reason }, prefix = "") {
  const [level, words] = VERDICTS[result];
  return notice(level, h("b", {}, sentence(prefix + words).slice(0, -1), executors === undefined ? ". " : ` with ${counted(executors, "executor")}. `), sentence(reason));
}

function verdict(answer) {
  const resource = answer.binding?.resource;
  return [
    h("h2", {}, `${kindNames([answer])(answer)} ${answer.name}, in namespace ${answer.namespace}`),
    trial(answer),
    answer.refusals.slice(1).map((refusal) => notice("bad", sentence(refusal))),
    answer.alsoShort?.map((also) => notice("bad", `Also short by ${human(also.resource, also.shortfall)} ${nameOf(also.resource)} in quota ${also.quota}.`)),
    answer.admittedNow && answer.verdict === "does_not_fit" && remark("The API server would admit it now, on room that others are counting on."),
    answer.queue && answer.queue.reason !== answer.reason && remark(`In Kueue, ${answer.queue.reason}.`),
    answer.warnings?.map((warning) => notice("warn", sentence(warning))),
    answer.atMaxExecutors && trial(answer.atMaxExecutors, "At its maximum, "),
    answer.mostExecutors !== undefined && h("p", {}, `The most executors that fit: ${answer.mostExecutors}`),
    answer.podSets && table([
      { title: "Judged as", cell: (set) => `${set.application.name}: ${set.name}` },
      { title: "Count", numeric: true, cell: (set) => set.count },
      ...keysOf(answer.podSets.map((set) => set.amount)).map((key) => ({ title: nameOf(key), numeric: true, cell: (set) => exact(key, set.amount[key]) })),
    ], answer.podSets),
    answer.largestHolders.length > 0 && table([
      { title: "Largest holders", cell: (holder) => h("a", { href: applicationLink(answer.namespace, holder) }, holder.name) },
      { title: "Kind", cell: kindNames(answer.largestHolders) },
      { title: `Committed ${nameOf(resource)}`, numeric: true, cell: (holder) => exact(resource, holder.committed) },
    ], answer.largestHolders),
    answer.notConsidered.length > 0 && remark(`Not considered: ${answer.notConsidered.join("; ")}.`),
  ];
}
