import { attempt } from "./api.js";
import { h } from "./dom.js";
import { card, heading, notice, remark, sentence, unlessRefused } from "./parts.js";
import { applicationLink, choose, here, kindNames } from "./place.js";
import { table } from "./table.js";
import { counted, human, keysOf, nameOf } from "./units.js";

const VERDICTS = { fits: ["good", "it fits"], does_not_fit: ["bad", "it does not fit"], cannot_tell: ["warn", "cannot tell"] };

/** They may hold secrets, so they stay out of the address and of storage. A verdict is only shown while the two are the same. */
let draft = "";
let asked = "";

/** Once asked, the question is asked again with each update. */
export async function fit({ cluster, namespace }) {
  const manifest = asked;
  const answer = manifest && namespace ? await attempt(["namespaces", namespace, "fit"], { cluster }, { method: "POST", body: manifest }) : null;
  const waiting = manifest && !namespace ? "The manifest names no namespace: type one." : "Asking changes nothing, and reserves nothing.";
  return {
    title: "Will it fit?",
    freshness: answer?.freshness,
    content: [
      heading([], "Will it fit?"),
      h("div", { class: "halves" },
        card("question", null, form(namespace)),
        card("answer", null, h("div", { role: "status" }, answer && manifest === asked ? unlessRefused(answer, verdict) : remark(waiting)))),
    ],
  };
}

function form(namespace) {
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = event.target.elements;
    asked = draft = fields.manifest.value;
    const wanted = fields.namespace.value.trim() || asked.match(/\bnamespace"?:\s*["']?([a-z0-9-]+)/)?.[1];
    if (wanted === here().query.namespace) {
      dispatchEvent(new Event("refresh"));
    } else {
      choose({ namespace: wanted });
    }
    document.getElementById("answer").scrollIntoView({ block: "nearest" });
  };
  const oninput = ({ target }) => {
    draft = target.value;
    if (asked) {
      asked = "";
      dispatchEvent(new CustomEvent("refresh", { detail: { reuse: true } }));
    }
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.target.form.requestSubmit();
    }
  };
  return h("form", { class: "stack", onsubmit },
    h("label", {}, "Namespace", h("input", { name: "namespace", value: namespace, placeholder: "that of the manifest", spellcheck: "false" })),
    h("label", {}, "Manifests, or a rendered chart",
      h("textarea", { name: "manifest", rows: 18, required: true, spellcheck: "false", oninput, onkeydown }, draft)),
    h("button", { class: "primary" }, "Ask"));
}

function trial({ verdict: result, executors, reason }, prefix = "") {
  const [level, words] = VERDICTS[result];
  return notice(level, h("b", {}, sentence(prefix + words).slice(0, -1), executors === undefined ? ". " : ` with ${counted(executors, "executor")}. `), sentence(reason));
}

function verdict(answer) {
  const resource = answer.binding?.resource;
  return [
    h("h2", {}, `${kindNames([answer])(answer)} ${answer.name}`),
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
