// What surrounds every view: where to go, which cluster and instant, and how far the figures can be trusted.
import { h } from "./dom.js";
import { badge, notice, select, sentence } from "./parts.js";
import { choose, linkTo } from "./place.js";
import { signOutButton } from "./signin.js";
import { localInput, moment, ZONE } from "./units.js";

const SECTIONS = [["Namespaces", "namespaces"], ["Fit", "fit"], ["Cost", "cost"], ["Report", "report"], ["Status", "status"]];

/** With a `trouble`, the view is the last that could be had. With no `content`, what is shown of it stays. */
export function frame({ place, clusters = [], cluster, view, content, trouble }) {
  const section = place.path[0] ?? "namespaces";
  const at = section === "namespaces" && place.query.at;
  // A view that is not kept up to date has no freshness, and says itself what it covers.
  const freshness = view.settled ? undefined : (view.freshness ?? cluster?.freshness);
  const choices = [...(section === "report" ? [["", "all"]] : []), ...clusters.map((line) => line.cluster)];
  const links = SECTIONS.map(([text, name]) =>
    h("a", { href: linkTo(name === "namespaces" ? [] : [name]), "aria-current": name === section && "page" }, text));
  return h("div", {},
    h("button", { type: "button", class: "skip", onclick: () => document.querySelector("h1").focus() }, "Skip to the content"),
    h("header", {},
      h("a", { class: "brand", href: linkTo([], { at: "" }) }, h("img", { src: "page/icon.svg", alt: "" }), "podledger"),
      h("nav", { "aria-label": "Sections" }, links),
      h("div", { class: "controls" },
        clusters.length > 1 && select("Cluster", "cluster", view.allClusters ? "" : cluster?.cluster, choices),
        section === "namespaces" && cluster && timePicker(at),
        h("span", { id: "freshness" }, state(freshness, trouble, at, cluster?.retired)),
        signOutButton())),
    h("main", { class: trouble || (freshness?.stale && !at) ? "doubtful" : null },
      h("div", { id: "alerts", role: "alert" }, alerts(freshness, trouble)),
      h("div", content ? { id: "view" } : { id: "view", model: null }, content)),
    cluster && h("footer", {}, section !== "report" && `Cluster ${cluster.cluster}. Times are in ${ZONE}. `, h("a", { href: "openapi.yaml" }, "API")));
}

function timePicker(at) {
  const onsubmit = (event) => {
    event.preventDefault();
    const { value } = event.target.elements.at;
    choose({ at: value && new Date(value).toISOString() });
  };
  return h("form", { id: "time", class: "controls", onsubmit },
    h("label", {}, "At", h("input", { name: "at", type: "datetime-local", step: 1, value: at ? localInput(at) : "" })),
    h("button", {}, "Go"),
    at && h("button", { type: "button", id: "now", class: "primary", onclick: () => choose({ at: "" }) }, "Back to now"));
}

function state(freshness, trouble, at, retired) {
  return [
    freshness?.origin === "simulated" && h("span", { class: "badge plain", title: "No figure is real" }, "simulated"),
    trouble ? badge("not updating", "bad")
      : at ? badge("past", "warn")
        : retired ? badge("retired", "warn")
          : freshness && (freshness.stale ? badge("stale", "bad") : badge("live", "good")),
  ];
}

function alerts(freshness, trouble) {
  const kinds = Object.entries(freshness?.staleKinds ?? {}).map(([kind, { reason }]) => `${kind.split(".")[0]} (${reason})`).join(", ");
  const why = h("a", { href: linkTo(["status"]) }, "See the status.");
  if (trouble) {
    return notice("bad", h("b", {}, "Not updating. "), sentence(trouble),
      freshness && ` These are the figures of ${moment(freshness.asOf)}.`);
  } else if (freshness?.stale) {
    // With no age in it: a screen reader would announce each change.
    const cause = `The cluster was last heard from at ${moment(freshness.asOf)}.${kinds && ` Not being followed: ${kinds}.`}`;
    return notice("bad", h("b", {}, "Stale. "), `These are the last figures known. ${cause} `, why);
  }
  return kinds && notice("warn", `Left out of the figures: ${kinds}. `, why);
}
