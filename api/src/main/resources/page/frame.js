// What surrounds every view: where to go, which cluster and time, and how far the figures can be trusted.
import { moment, timeZone } from "./clock.js";
import { h } from "./dom.js";
import { badge, notice, select, sentence, someOf } from "./parts.js";
import { linkTo } from "./place.js";
import { signOutButton } from "./signin.js";
import { timeControl } from "./time.js";

const SECTIONS = [["Namespaces", "namespaces"], ["Runs", "runs"], ["Teams", "teams"], ["Advice", "advice"], ["Fit", "fit"], ["Cost", "cost"], ["Report", "report"], ["Status", "status"]];
/** As the server has it: an ingester that says nothing for longer is silent. */
const SILENT_SECONDS = 20;

/** With a `trouble`, the view is the last that could be had. With no `content`, what is shown of it stays. */
export function frame({ place, clusters = [], cluster, view, content, trouble, superseded }) {
  const section = place.path[0] ?? "namespaces";
  const at = section === "namespaces" && place.query.at;
  const lines = view.loading ? [] : linesOf(view, view.heard ?? clusters, cluster);
  const freshness = (lines.find((line) => line.freshness.stale) ?? lines[0])?.freshness;
  const choices = [...(section === "report" ? [["", "all"]] : []), ...clusters.map((line) => line.cluster)];
  const links = SECTIONS.map(([text, name]) =>
    h("a", { href: linkTo(name === "namespaces" ? [] : [name]), "aria-current": name === section && "page" }, text));
  return h("div", {},
    h("button", { type: "button", class: "skip", onclick: () => document.querySelector("h1").focus() }, "Skip to the content"),
    h("header", {},
      h("a", { class: "brand", href: linkTo([], { at: "", since: "", until: "" }) }, h("img", { src: "page/icon.svg", alt: "" }), "podledger"),
      h("nav", { "aria-label": "Sections" }, links),
      h("div", { class: "controls" },
        h("span", { id: "freshness" }, state(freshness, trouble, at, cluster?.retired, view.settled)),
        signOutButton()),
      h("div", { class: "controls subject" },
        clusters.length > 1 && select("Cluster", "cluster", view.allClusters && section === "report" ? "" : cluster?.cluster, choices),
        cluster && timeControl(place.query, view.usualTime))),
    h("main", { class: trouble || (freshness?.stale && !at && !view.settled) ? "doubtful" : null },
      h("div", { id: "alerts", role: "alert" }, trouble && troubleNotice(trouble, freshness, superseded), lines.map((line) => alert(line, view.settled))),
      h("div", content ? { id: "view" } : { id: "view", model: null }, content)),
    cluster && h("footer", {}, !view.allClusters && `Cluster ${cluster.cluster}. `, `Times are in ${timeZone()}. `, h("a", { href: "openapi.yaml" }, "API")));
}

/** The clusters that a view is of, as they stood when it was answered. */
function linesOf(view, clusters, cluster) {
  return view.allClusters
    ? clusters.filter((line) => !line.retired)
    : clusters.filter((line) => line.cluster === cluster?.cluster).map((line) => ({ ...line, freshness: view.freshness ?? line.freshness }));
}

/** A view that is `settled` stays as it was asked, and so is never live. */
function state(freshness, trouble, at, retired, settled) {
  return [
    freshness?.origin === "simulated" && h("span", { class: "badge plain", title: "No figure is real" }, "simulated"),
    trouble ? badge("not updating", "bad")
      : at ? !isNaN(Date.parse(at)) && badge(Date.parse(at) > Date.now() ? "future" : `past: ${moment(at)}`, "warn")
        : retired ? badge("retired", "warn")
          : freshness && (freshness.stale ? badge("stale", "bad") : settled ? badge(`as of ${moment(freshness.asOf).slice(11)}`, "plain") : badge("live", "good")),
    settled && freshness && h("button", { type: "button", id: "again", onclick: () => dispatchEvent(new Event("refresh")) }, "Ask again"),
  ];
}

function failing(freshness, forbidden) {
  return Object.entries(freshness.staleKinds ?? {}).filter(([, { reason }]) => (reason === "forbidden") === forbidden);
}

/** An ingester that has lost its API server goes on being heard, and the figures are no newer for that. */
function frozenSince(freshness) {
  const kinds = freshness.stale ? failing(freshness, false) : [];
  const times = (kinds.some(([kind]) => kind === "Pod") ? kinds.filter(([kind]) => kind === "Pod") : kinds).map(([, { since }]) => since);
  return moment(Math.min(...[freshness.asOf, ...times].filter(Boolean).map(Date.parse)));
}

function troubleNotice(trouble, freshness, superseded) {
  return notice("bad", h("b", {}, "Not updating. "), sentence(trouble), superseded && " This is still the answer to the question before.",
    freshness && ` These are the figures of ${frozenSince(freshness)}.`, " The page keeps trying.");
}

function alert({ cluster, freshness }, settled) {
  const named = (kinds) => someOf(kinds.map(([kind, { reason }]) => `${kind.split(".")[0]} (${reason})`));
  const [forbidden, broken] = [true, false].map((wanted) => failing(freshness, wanted));
  const why = h("a", { href: linkTo(["status"], { cluster }) }, "See the status.");
  if (freshness.stale) {
    // With no age in it: a screen reader would announce each change.
    const cause = freshness.ageSeconds > SILENT_SECONDS
      ? `Cluster ${cluster} was last heard from at ${moment(freshness.asOf)}.`
      : `The figures of cluster ${cluster} have been frozen since ${frozenSince(freshness)}.`;
    return notice("bad", h("b", {}, "Stale. "), !settled && "These are the last figures known. ", cause,
      broken.length > 0 && ` Not being followed: ${named(broken)}.`, settled && " Nothing later is counted.", " ", why);
  }
  return forbidden.length + broken.length > 0 && notice("warn", `Left out of the figures of cluster ${cluster}: ${named([...forbidden, ...broken])}. `, why);
}
