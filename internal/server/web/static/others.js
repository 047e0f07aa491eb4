// @ts-check
// Shows what others write into the staff cells of an open page. Only those cells change, so that no row moves from under the pointer.

import { around, fetchPage, find, localiseTimes, markOutdated, parse } from "./dom.js";
import { editsMade } from "./edit.js";

const interval = 15_000;
let asking = false;

/** @param {Element} cell */
const keyOf = (cell) => around(cell, "[data-key]")?.dataset.key ?? "";

async function renewCells() {
  const cells = [...document.querySelectorAll("[data-follow] [data-column]")];
  if (asking || document.hidden || cells.length === 0) return;
  const url = new URL(find("[data-follow]", HTMLElement).dataset.follow ?? "", location.href);
  for (const key of new Set(cells.map(keyOf))) url.searchParams.append("row", key);
  const edits = editsMade();
  asking = true;
  /** @type {Record<string, Record<string, string> | undefined> | undefined} */
  const rows = await fetch(url, { headers: { Accept: "application/json" } })
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
  asking = false;
  markOutdated(!rows);
  // The answer may be older than the reader's own edit.
  if (!rows || edits !== editsMade()) return;
  const renewed = cells.filter((cell) => renew(cell, rows[keyOf(cell)]?.[cell.getAttribute("data-column") ?? ""]));
  if (renewed.length > 0) await renewTimeline();
}

/**
 * Reports whether the cell has changed. One that is being edited keeps what its editor saw, so that saving it tells of the conflict.
 * @param {Element} cell
 * @param {string | undefined} html
 */
function renew(cell, html) {
  const [shown, fresh] = [cell.firstElementChild, parse(html ?? "").body.firstElementChild];
  if (!(fresh instanceof HTMLElement) || fresh.isEqualNode(shown) || cell.querySelector(".editor")) return false;
  const focused = cell.contains(document.activeElement);
  cell.replaceChildren(fresh);
  if (focused) fresh.focus({ preventScroll: true });
  fresh.animate({ boxShadow: ["0 0 0 2px var(--blue)", "0 0 0 2px transparent"] }, 4000);
  return true;
}

async function renewTimeline() {
  const timeline = document.getElementById("timeline");
  if (!timeline) return;
  const edits = editsMade();
  const fresh = (await fetchPage(location.href)).page.getElementById("timeline");
  if (!fresh || edits !== editsMade()) return;
  localiseTimes(fresh);
  timeline.replaceChildren(...fresh.childNodes);
}

setInterval(renewCells, interval);
// This is also when the back button brings a page back.
document.addEventListener("visibilitychange", renewCells);
document.addEventListener("edited", renewTimeline);
