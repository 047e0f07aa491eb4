// @ts-check
// What all of the site's scripts need. None of them makes markup of a value.

/**
 * Finds an element that must be there.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/**
 * Gives the nearest element that matches, from an event's target upwards.
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function around(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} html a page, or part of one, from this site's own templates */
export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/**
 * Gives a page of the site, and its address after any redirect. With no answer, the page is empty.
 * @param {URL | string} address
 * @param {AbortSignal} [signal]
 */
export async function fetchPage(address, signal) {
  try {
    const response = await fetch(address, { signal });
    return { page: parse(await response.text()), url: new URL(response.url) };
  } catch {
    return { page: parse(""), url: new URL(address) };
  }
}

/**
 * Tells the reader whether what the page shows may be out of date, as the server is gone or their login has ended.
 * @param {boolean} outdated
 */
export function markOutdated(outdated) {
  find("#outdated", HTMLElement).hidden = !outdated;
}

/** @param {MouseEvent | KeyboardEvent} event */
export function hasModifier(event) {
  return event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
}

/** @type {Record<string, string>} */
const phrases = JSON.parse(find("meta[name=phrases]", HTMLMetaElement).content);

/**
 * Translates a phrase, and fills in its %s.
 * @param {string} phrase
 * @param {string} [part]
 */
export function say(phrase, part = "") {
  return (phrases[phrase] ?? phrase).replace("%s", () => part);
}

/**
 * Shows the times of runs and changes in the reader's own zone.
 * @param {ParentNode} within
 */
export function localiseTimes(within) {
  const language = document.documentElement.lang;
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  for (const time of within.querySelectorAll("time")) {
    time.title = time.textContent ?? "";
    time.textContent = new Date(time.dateTime).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  }
}
