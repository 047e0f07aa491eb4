// @ts-check
// Moves through a table of records by keyboard, and selects rows. The document gets the event "selected" for each.

import { around, hasModifier } from "./dom.js";
import { amend } from "./live.js";

/** @returns {HTMLElement | null} */
export function selectedRow() {
  return document.querySelector("#rows tr[aria-current]");
}

/** @param {HTMLElement | null} row */
export function select(row) {
  if (!row || row === selectedRow()) return;
  selectedRow()?.removeAttribute("aria-current");
  row.ariaCurrent = "true";
  amend(new URLSearchParams(row.dataset.key));
  document.dispatchEvent(new Event("selected"));
}

const hasMap = Boolean(document.querySelector(".workspace #map"));

document.addEventListener("focusin", ({ target }) => {
  if (hasMap) select(around(target, "#rows tbody tr"));
});

document.addEventListener("click", (event) => {
  const row = around(event.target, ".grid tbody tr");
  if (hasMap) select(row);
  if (!row || around(event.target, "a, button, .staff") || hasModifier(event) || getSelection()?.toString()) return;
  const link = /** @type {HTMLElement | null} */ (row.querySelector(".open, a.row"));
  if (hasMap) link?.focus({ preventScroll: true });
  else link?.click();
});

document.addEventListener("keydown", (event) => {
  const cell = around(event.target, ".grid tbody td");
  if (!(cell instanceof HTMLTableCellElement) || around(event.target, ".editor") || hasModifier(event)) return;
  const row = /** @type {HTMLElement} */ (cell.parentElement);
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  (next.children[cell.cellIndex]?.querySelector("a") ?? next.querySelector("a"))?.focus();
});
