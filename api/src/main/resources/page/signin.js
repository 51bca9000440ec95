import { token } from "./api.js";
import { h } from "./dom.js";
import { card, heading, notice } from "./parts.js";

export function signIn() {
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(event.target.elements.token.value.trim().replace(/^Bearer\s+/i, ""));
    // Nothing that the last person saw or typed may stay in the page.
    location.reload();
  };
  return {
    title: "Sign in",
    settled: true,
    content: [
      heading([], "Sign in"),
      card("sign-in", null, h("form", { class: "stack", onsubmit },
        token.get() && notice("bad", "That token is not valid here."),
        h("label", {}, "Token. It is kept until this tab is closed.",
          h("input", { name: "token", type: "password", required: true, pattern: "\\s*([Bb]earer\\s+)?[!-~]+\\s*", autocomplete: "off", autofocus: true })),
        h("button", { class: "primary" }, "Sign in"))),
    ],
  };
}

/** Only a load of the whole page can follow a proxy to where it signs people in. */
export function signedOut() {
  return {
    title: "Signed out",
    settled: true,
    content: [
      heading([], "Signed out"),
      card("signed-out", null, notice("warn", "Your session has ended. "), h("button", { class: "primary", onclick: () => location.reload() }, "Sign in again")),
    ],
  };
}

export function signOutButton() {
  const onclick = () => {
    token.forget();
    // Nothing that it saw may stay in the page.
    location.reload();
  };
  return token.get() && h("button", { id: "sign-out", type: "button", onclick }, "Sign out");
}
