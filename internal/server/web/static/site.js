// @ts-check
// Runs on every page.

import { around, find, localiseTimes } from "./dom.js";
import "./edit.js";
import "./live.js";
import "./others.js";
import "./rows.js";

localiseTimes(document);

// The address may have moved on since the page was made.
const here = () => location.pathname + location.search + location.hash;
find("#settings", HTMLFormElement).addEventListener("submit", () => (find("#settings [name=next]", HTMLInputElement).value = here()));
document.getElementById("login")?.addEventListener("click", () => {
  find("#login", HTMLAnchorElement).search = String(new URLSearchParams({ next: here() }));
});

find("#outdated button", HTMLElement).addEventListener("click", () => location.reload());

// A double click must not add two records, nor a stray one lose what was typed.
for (const form of document.querySelectorAll("form[data-entry]")) {
  let sent = -Infinity;
  form.addEventListener("input", () => form.toggleAttribute("data-unsaved", true));
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < 10_000) return event.preventDefault();
    sent = event.timeStamp;
    form.removeAttribute("data-unsaved");
  });
  addEventListener("pageshow", () => (sent = -Infinity));
  addEventListener("beforeunload", (event) => {
    if (form.hasAttribute("data-unsaved")) event.preventDefault();
  });
}

// Left to itself, such a link would change the address, which holds the search or the query.
document.addEventListener("click", (event) => {
  const link = around(event.target, ".skip");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  const target = find(link.hash, HTMLElement);
  target.tabIndex = -1;
  target.focus();
});

// In the list of columns, one box ticks or unticks all that the sieve has left.
document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.form?.id !== "columns") return;
  for (const label of target.form.querySelectorAll("label:has([name=col])")) {
    if (target.matches(".sieve")) label.toggleAttribute("hidden", !label.textContent.toLowerCase().includes(target.value.trim().toLowerCase()));
    else if (target.matches(".every *") && !label.hasAttribute("hidden")) find("input", HTMLInputElement, label).checked = target.checked;
  }
});

document.addEventListener("keydown", (event) => {
  const words = document.getElementById("words");
  if (words && event.key === "/" && !event.defaultPrevented && !around(event.target, "input, textarea, select")) {
    event.preventDefault();
    words.focus();
  }
});
