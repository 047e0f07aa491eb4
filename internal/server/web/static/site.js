// @ts-check
// Runs on every page.

import { around, find, localiseTimes } from "./dom.js";
import "./edit.js";
import "./live.js";
import "./rows.js";

localiseTimes(document);

// The address may have moved on since the page was made.
find("#settings", HTMLFormElement).addEventListener("submit", () => {
  find("#settings [name=next]", HTMLInputElement).value = location.pathname + location.search + location.hash;
});

// A double click must not add two records.
for (const form of document.querySelectorAll("form[data-once]")) {
  let sent = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sent < 10_000) event.preventDefault();
    else sent = event.timeStamp;
  });
  addEventListener("pageshow", () => (sent = -Infinity));
}

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.matches(".sieve")) return;
  for (const label of target.form?.querySelectorAll("label") ?? []) {
    label.hidden = !label.textContent?.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});

document.addEventListener("keydown", (event) => {
  const words = document.getElementById("words");
  if (words && event.key === "/" && !event.defaultPrevented && !around(event.target, "input, textarea, select")) {
    event.preventDefault();
    words.focus();
  }
});
