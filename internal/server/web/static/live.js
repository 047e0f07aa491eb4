// @ts-check
// Follows the links and forms of the search page without leaving it, so that the map and the focus stay.
// After each change the document gets the event "swapped".

import { around, fetchPage, find, hasModifier, markOutdated } from "./dom.js";
import { editsMade, finishEditing, isEditing } from "./edit.js";
import { Wish } from "./wish.js";

const main = find("main", HTMLElement);
const typingPause = 300;
const refreshPause = 250;

/** @type {AbortController | undefined} */
let underWay;
/** @type {Wish | undefined} what the reader has asked for, until the page shows it */
let wish;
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
export async function refresh() {
  if (wish) return; // its address follows the map too
  const answer = await load(() => new URL(location.href), refreshPause);
  if (!answer) return;
  const found = Boolean(answer.page.getElementById("rows"));
  markOutdated(!found);
  if (found) swap(answer.page, "refresh");
}

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Reports whether a swap would take away what is being typed, or clicked. */
const isInUse = () => isEditing() || Boolean(main.querySelector("form:popover-open, [data-live] :is(a, button, td):active"));

/**
 * Fetches a page that can be swapped in at once, or gives nothing if another has been asked for meanwhile.
 * @param {() => URL} address
 * @param {number} delay
 */
async function load(address, delay) {
  underWay?.abort();
  const { signal } = (underWay = new AbortController());
  const untilFree = async () => {
    while (!signal.aborted && isInUse()) await pause(50);
  };
  main.dataset.stale = "";
  await pause(delay);
  while (!signal.aborted) {
    if (wish) main.ariaBusy = "true";
    await untilFree();
    const [url, edits] = [address(), editsMade()];
    const answer = await fetchPage(url, signal);
    await untilFree();
    if (signal.aborted || edits !== editsMade() || url.href !== address().href) continue;
    delete main.dataset.stale;
    main.ariaBusy = null;
    return answer;
  }
}

/** @param {Document} page */
const searchOf = (page) => find("#rest input", HTMLInputElement, page).value;

/**
 * @param {Wish} wanted
 * @param {"link" | "typing" | "history"} cause
 * @param {number} [delay]
 */
async function visit(wanted, cause, delay = 0) {
  wish = wanted;
  for (const menu of main.querySelectorAll(".menu:popover-open")) /** @type {HTMLElement} */ (menu).hidePopover();
  if (delay === 0) finishEditing();
  const answer = await load(() => wanted.address(), delay);
  if (!answer) return;
  const { page, url } = answer;
  wish = undefined;
  // The browser is better at showing a login, an error or a lost connection.
  if (!page.getElementById("rows")) return location.assign(wanted.address());
  markOutdated(false);
  // A form that was refused has led to no plain address.
  if (url.searchParams.has("with")) url.search = searchOf(page);

  if (cause === "history" || (cause === "typing" && typed)) history.replaceState(null, "", url);
  else if (url.href !== location.href) history.pushState(null, "", url);
  typed = cause === "typing" && delay > 0;
  const [words, sought] = [document, page].map((each) => find("#words", HTMLInputElement, each));
  if (words.value.trim() !== sought.value.trim()) words.value = sought.value;
  swap(page, cause);
}

/**
 * @param {Document} page
 * @param {string} cause
 */
function swap(page, cause) {
  const restoreFocus = rememberFocus(cause === "refresh");
  const menu = main.querySelector(".menu:popover-open");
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
  if (menu) document.getElementById(`${menu.id}-button`)?.click();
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

if (document.getElementById("rows")) {
  const search = find("#search", HTMLFormElement);
  const words = find("#words", HTMLInputElement);
  const wished = () => wish ?? new Wish(searchOf(document));
  main.addEventListener("click", (event) => {
    const link = around(event.target, "[data-live] a[href]:not(.skip)");
    if (!(link instanceof HTMLAnchorElement) || hasModifier(event) || around(link, "tbody")) return;
    if (link.pathname !== new URL(search.action).pathname) return;
    event.preventDefault();
    void visit(wished().follow(link, searchOf(document)), "link");
  });
  main.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    if (form === search) void visit(wished().seek(words.value), "typing");
    else void visit(wished().send(form), "link");
  });
  words.addEventListener("blur", () => (typed = false));
  words.addEventListener("input", () => visit(wished().seek(words.value), "typing", typingPause));
  addEventListener("popstate", () => visit(new Wish(location.search), "history"));
}
