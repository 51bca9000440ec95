// What surrounds every view: where to go, which cluster and instant, and how far the figures can be trusted.
import { h } from "./dom.js";
import { badge, notice, select, sentence } from "./parts.js";
import { choose, linkTo } from "./place.js";
import { signOutButton } from "./signin.js";
import { instantOf, moment, ZONE } from "./units.js";

const SECTIONS = [["Namespaces", "namespaces"], ["Runs", "runs"], ["Teams", "teams"],  ["Advice", "advice"], ["Fit", "fit"], ["Cost", "cost"], ["Report", "report"], ["Status", "status"]];

/** With a `trouble`, the view is the last that could be had. With no `content`, what is shown of it stays. */
export function frame({ place, clusters = [], cluster, view, content, trouble }) {
  const section = place.path[0] ?? "namespaces";
  const at = section === "namespaces" && place.query.at;
  const behind = view.allClusters && clusters.find((line) => line.freshness.stale && !line.retired);
  const freshness = view.loading ? undefined : (view.freshness ?? (behind || cluster)?.freshness);
  const choices = [...(section === "report" ? [["", "all"]] : []), ...clusters.map((line) => line.cluster)];
  const links = SECTIONS.map(([text, name]) =>
    h("a", { href: linkTo(name === "namespaces" ? [] : [name]), "aria-current": name === section && "page" }, text));
  return h("div", {},
    h("button", { type: "button", class: "skip", onclick: () => document.querySelector("h1").focus() }, "Skip to the content"),
    h("header", {},
      h("a", { class: "brand", href: linkTo([], { at: "" }) }, h("img", { src: "page/icon.svg", alt: "" }), "podledger"),
      h("nav", { "aria-label": "Sections" }, links),
      h("div", { class: "controls" },
        clusters.length > 1 && select("Cluster", "cluster", view.allClusters && section === "report" ? "" : cluster?.cluster, choices),
        section === "namespaces" && cluster && timePicker(at),
        h("span", { id: "freshness" }, state(freshness, trouble, at, cluster?.retired, view.settled)),
        signOutButton())),
    h("main", { class: trouble || (freshness?.stale && !at && !view.settled) ? "doubtful" : null },
      h("div", { id: "alerts", role: "alert" }, alerts(freshness, trouble, (behind || cluster)?.cluster, view.settled)),
      h("div", content ? { id: "view" } : { id: "view", model: null }, content)),
    cluster && h("footer", {}, section !== "report" && `Cluster ${cluster.cluster}. Times are in ${ZONE}. `, h("a", { href: "openapi.yaml" }, "API")));
}

function timePicker(at) {
  const onsubmit = (event) => {
    event.preventDefault();
    choose({ at: instantOf(event.target.elements.at.value.trim()) });
  };
  return h("form", { id: "time", class: "controls", onsubmit },
    h("label", {}, "At", h("input", { name: "at", size: 17, placeholder: "2026-03-03 03:12", title: "A time, or how long ago, such as 2h", value: at ? moment(at) : "" })),
    h("button", {}, "Go"),
    at && h("button", { type: "button", id: "now", class: "primary", onclick: () => choose({ at: "" }) }, "Back to now"));
}

/** A view that is `settled` stays as it was asked, and so is never live. */
function state(freshness, trouble, at, retired, settled) {
  return [
    freshness?.origin === "simulated" && h("span", { class: "badge plain", title: "No figure is real" }, "simulated"),
    trouble ? badge("not updating", "bad")
      : at ? !isNaN(Date.parse(at)) && badge(Date.parse(at) > Date.now() ? "future" : "past", "warn")
        : retired ? badge("retired", "warn")
          : freshness && (freshness.stale ? badge("stale", "bad") : !settled && badge("live", "good")),
  ];
}

function alerts(freshness, trouble, cluster, settled) {
  const named = (wanted) => Object.entries(freshness?.staleKinds ?? {})
    .filter(([, { reason }]) => (reason === "forbidden") === wanted)
    .map(([kind, { reason }]) => `${kind.split(".")[0]} (${reason})`).join(", ");
  const [forbidden, failing] = [true, false].map(named);
  const why = h("a", { href: linkTo(["status"]) }, "See the status.");
  if (trouble) {
    return notice("bad", h("b", {}, "Not updating. "), sentence(trouble),
      freshness && ` These are the figures of ${moment(freshness.asOf)}.`, " The page keeps trying.");
  } else if (freshness?.stale) {
    // With no age in it: a screen reader would announce each change.
    const cause = `Cluster ${cluster} was last heard from at ${moment(freshness.asOf)}.${failing && ` Not being followed: ${failing}.`}`;
    return notice("bad", h("b", {}, "Stale. "), settled ? `${cause} Nothing later is counted. ` : `These are the last figures known. ${cause} `, why);
  }
  return (forbidden || failing) && notice("warn", `Left out of the figures: ${[forbidden, failing].filter(Boolean).join(", ")}. `, why);
}
