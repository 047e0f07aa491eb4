// @ts-check
// Follows the links and forms of the search page without leaving it, so that the map and the focus stay.
// After each change the document gets the event "swapped".

import { around, find, hasModifier, parse } from "./dom.js";
import { editsMade, finishEditing, isEditing } from "./edit.js";

const main = find("main", HTMLElement);
const typingPause = 300;
const refreshPause = 250;

/** @type {AbortController | undefined} */
let underWay;
let typingTimer = 0;
let refreshTimer = 0;
let pointerDown = false;
/** Whether the newest entry of the history came of typing, which further typing then replaces. */
let typed = false;

/**
 * Changes parameters of the address, without a new entry in the history.
 * @param {URLSearchParams} params
 */
export function amend(params) {
  const url = new URL(location.href);
  for (const name of params.keys()) url.searchParams.delete(name);
  for (const [name, value] of params) url.searchParams.append(name, value);
  history.replaceState(null, "", url);
}

/** Brings the page in line with its address, as soon as that gets in nobody's way. */
export function refresh() {
  main.dataset.stale = "";
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(async () => {
    if (isBusy()) return refresh();
    const [address, edits] = [location.href, editsMade()];
    const answer = await fetch(address).then((response) => response.text(), () => "");
    if (isBusy() || address !== location.href || edits !== editsMade()) return refresh();
    delete main.dataset.stale;
    const page = parse(answer);
    if (page.getElementById("rows")) swap(page, "refresh");
  }, refreshPause);
}

function isBusy() {
  return Boolean(underWay || pointerDown || isEditing() || document.querySelector(":popover-open"));
}

/**
 * @param {URL} url
 * @param {"link" | "typing" | "history"} cause
 */
async function visit(url, cause) {
  clearTimeout(typingTimer);
  if (!(await finishEditing()) && cause !== "history") return;
  // The page's links may not know yet where the map has moved.
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name === "near" || name === "zoom") url.searchParams.set(name, value);
  }
  underWay?.abort();
  const { signal } = (underWay = new AbortController());
  main.ariaBusy = "true";
  const response = await fetch(url, { signal }).catch(() => undefined);
  const page = parse((await response?.text().catch(() => "")) ?? "");
  if (signal.aborted) return;
  underWay = undefined;
  main.ariaBusy = null;
  // The browser is better at showing a login, an error or a lost connection.
  if (!response || !page.getElementById("rows")) return location.assign(url);

  if (cause === "typing" && typed) history.replaceState(null, "", response.url);
  else if (cause !== "history" && response.url !== location.href) history.pushState(null, "", response.url);
  typed = cause === "typing";
  const words = find("#words", HTMLInputElement);
  if (cause === "history" || document.activeElement !== words) words.value = find("#words", HTMLInputElement, page).value;
  swap(page, cause);
}

/**
 * @param {Document} page
 * @param {string} cause
 */
function swap(page, cause) {
  const restoreFocus = rememberFocus(cause === "refresh");
  const unfolded = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  for (const region of document.querySelectorAll("[data-live]")) {
    const { scrollLeft, scrollTop } = region;
    const fresh = page.getElementById(region.id);
    // A status that is written again is read out again.
    if (region.role === "status" && region.textContent === fresh?.textContent) continue;
    region.replaceChildren(...(fresh?.childNodes ?? []));
    region.scrollTo(scrollLeft, cause === "refresh" || region.id !== "rows" ? scrollTop : 0);
  }
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  restoreFocus();
  const rows = find("#rows", HTMLElement);
  if (cause === "link" && rows.getBoundingClientRect().top < 0) rows.scrollIntoView();
  if (cause === "link") /** @type {HTMLElement | null} */ (document.querySelector("[data-open]"))?.click();
  document.dispatchEvent(new CustomEvent("swapped", { detail: cause }));
}

/**
 * Gives a function that puts the focus on what has taken the place of the element that has it now.
 * @param {boolean} sameRows
 */
function rememberFocus(sameRows) {
  const active = document.activeElement;
  if (!active || !around(active, "[data-live]")) return () => {};
  const menu = around(active, ".menu");
  const id = menu ? document.querySelector(`[popovertarget="${CSS.escape(menu.id)}"]`)?.id : active.id;
  const column = active.closest("td")?.cellIndex ?? 0;
  return () => {
    const inRow = sameRows ? document.querySelector(`#rows tr[aria-current] > :nth-child(${column + 1}) a`) : null;
    const same = document.getElementById(id ?? "") ?? inRow;
    const usable = same instanceof HTMLElement && same.ariaDisabled !== "true";
    const target = usable ? same : find("#rows", HTMLElement);
    if (!usable) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
}

/** @param {HTMLFormElement} form */
function addressOf(form) {
  const url = new URL(form.action);
  for (const [name, value] of new FormData(form)) url.searchParams.append(name, String(value));
  return url;
}

if (document.getElementById("rows")) {
  const search = find("#search", HTMLFormElement);
  main.addEventListener("click", (event) => {
    const link = around(event.target, "[data-live] a[href]");
    if (!(link instanceof HTMLAnchorElement) || hasModifier(event) || around(link, "tbody")) return;
    if (link.pathname !== new URL(search.action).pathname) return;
    event.preventDefault();
    void visit(new URL(link.href), "link");
  });
  main.addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement)) return;
    event.preventDefault();
    void visit(addressOf(event.target), event.target === search ? "typing" : "link").then(() => (typed = false));
  });
  search.addEventListener("focusout", () => (typed = false));
  search.addEventListener("input", () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => visit(addressOf(search), "typing"), typingPause);
  });
  addEventListener("popstate", () => visit(new URL(location.href), "history"));
  for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
    addEventListener(type, () => (pointerDown = type === "pointerdown"));
  }
}
