// @ts-check
// Edits staff cells in place. An editor stays in its cell until what was typed is saved, or given up.
// After each attempt to save, the document gets the event "edited".

import { around, find, hasModifier, parse, say } from "./dom.js";

/** @type {Set<Editor>} */
const editors = new Set();
let edits = 0;

export const isEditing = () => editors.size > 0;

/** Goes up as a save starts and as it ends, by which what was fetched meanwhile can be known to be stale. */
export const editsMade = () => edits;

/** Saves what is being typed. An edit that has failed gets the focus instead, as only its author can settle it. */
export function finishEditing() {
  for (const editor of editors) {
    if (editor.fault.textContent) editor.field.focus();
    else editor.save();
  }
}

class Editor {
  /** @type {Promise<void> | undefined} */
  saving;

  /** @param {HTMLElement} cell */
  constructor(cell) {
    this.cell = cell;
    const { type, value = "", label = "" } = this.link.dataset;
    this.box = find(".editor", HTMLElement, document.importNode(find("#editor", HTMLTemplateElement).content, true));
    this.fault = find(".fault", HTMLElement, this.box);
    this.field = type === "bool" ? find("select", HTMLSelectElement, this.box)
      : type === "date" ? find("input", HTMLInputElement, this.box)
      : find("textarea", HTMLTextAreaElement, this.box);
    for (const other of this.box.querySelectorAll("select, input, textarea")) {
      if (other !== this.field) other.remove();
    }
    this.field.value = value;
    this.field.ariaLabel = label;
    this.untouched = this.field.value;
    this.listen();
    cell.append(this.box);
    editors.add(this);
  }

  get link() {
    return find(".editable", HTMLAnchorElement, this.cell);
  }

  listen() {
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.box.addEventListener("mousedown", (event) => {
      if (around(event.target, "button")) event.preventDefault(); // the field keeps the focus
    });
    find(".save", HTMLElement, this.box).addEventListener("click", () => this.save());
    find(".cancel", HTMLElement, this.box).addEventListener("click", () => this.close());
    this.field.addEventListener("blur", () => {
      // Only a deliberate second save may replace another's edit, and a look at another window is no save.
      if (!this.fault.textContent && document.activeElement !== this.field) this.save();
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    if (event.key === "Escape" && !this.saving) {
      this.close();
    } else if (event.key === "Enter" && !event.shiftKey) {
      const next = below(this.link);
      this.save();
      next?.focus();
    } else if (event.key === "Tab") {
      const next = beside(this.link, event.shiftKey ? -1 : 1);
      if (!this.fault.textContent) this.save();
      if (!next) return;
      next.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  save() {
    if (this.saving || !editors.has(this)) return;
    if (this.field.validity.badInput) return this.fail(say("This is not a whole date."));
    if (this.field.value === this.untouched && !this.fault.textContent) return this.close();
    edits++;
    this.box.ariaBusy = "true";
    this.field.toggleAttribute("readonly", true);
    this.saving = this.send().finally(() => {
      this.saving = undefined;
      this.box.ariaBusy = null;
      this.field.toggleAttribute("readonly", false);
      edits++;
      document.dispatchEvent(new Event("edited"));
    });
  }

  async send() {
    const body = new URLSearchParams({ seen: this.link.dataset.seen ?? "", value: this.field.value });
    const url = this.link.href + (around(this.cell, "[data-whole]") ? "&whole" : "");
    /** @type {{cell?: string, message?: string}} */
    let answer;
    try {
      answer = await (await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } })).json();
    } catch {
      answer = { message: say("The server cannot be reached.") };
    }
    if (answer.cell) {
      const focused = document.activeElement === this.link;
      this.link.replaceWith(find(".editable", HTMLElement, parse(answer.cell)));
      if (focused) this.link.focus();
    }
    if (answer.message || !answer.cell) return this.fail(answer.message ?? "");
    this.close();
    find("#announcer", HTMLElement).textContent = say("Saved");
  }

  /** @param {string} message */
  fail(message) {
    const focused = document.activeElement === this.link;
    this.box.classList.remove("silent");
    this.fault.textContent = say("Not saved: %s", message);
    this.field.ariaInvalid = "true";
    if (focused) this.field.focus();
    this.box.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  close() {
    if (!editors.delete(this)) return;
    const focused = this.box.contains(document.activeElement);
    this.box.classList.add("silent");
    if (focused) this.link.focus();
    this.box.remove();
  }
}

/**
 * @param {HTMLElement} link
 * @param {number} step
 * @returns {HTMLElement | undefined}
 */
function beside(link, step) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".editable")]);
  return all[all.indexOf(link) + step];
}

/** @param {HTMLElement} link */
function below(link) {
  return beside(link, link.closest("tr")?.querySelectorAll(".editable").length ?? 1);
}

/**
 * @param {HTMLElement} link
 * @param {string} [key] the one that starts the edit, if it is to be typed too
 */
function open(link, key = "") {
  const cell = around(link, ".staff");
  if (!cell || cell.querySelector(".editor")) return;
  const editor = new Editor(cell);
  const { field } = editor;
  if (field instanceof HTMLSelectElement) {
    editor.box.classList.add("silent");
    field.value = key === "Delete" ? "" : String(field.value !== "true");
    return editor.save();
  }
  field.focus();
  editor.box.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!(field instanceof HTMLTextAreaElement)) return;
  // Typing adds to a note, but replaces a number.
  field.setSelectionRange(key && link.dataset.type !== "text" ? 0 : field.value.length, field.value.length);
}

document.addEventListener("click", (event) => {
  const link = around(event.target, ".editable");
  if (!link || hasModifier(event)) return;
  event.preventDefault();
  if (event.detail < 2) open(link);
});

// A link that is clicked in the middle of an edit waits for its save, so that the next page or a download has the new value.
document.addEventListener("click", async (event) => {
  const link = around(event.target, "a[href]");
  const saves = [...editors].flatMap((editor) => editor.saving ?? []);
  if (!link || event.defaultPrevented || hasModifier(event) || link.matches(".skip") || saves.length === 0) return;
  event.preventDefault();
  await Promise.all(saves);
  if (!isEditing()) link.click();
});

document.addEventListener("keydown", (event) => {
  const link = around(event.target, ".editable");
  if (!link || ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph"))) return;
  if (event.key === " " || event.key === "F2") {
    event.preventDefault();
    open(link);
  } else if (link.dataset.type === "bool" ? event.key === "Delete" : /^(.|Dead)$/u.test(event.key)) {
    open(link, event.key); // the browser goes on to type the key, into the field that now has the focus
  }
});

addEventListener("beforeunload", (event) => {
  if ([...editors].some((editor) => editor.field.value !== editor.untouched)) event.preventDefault();
});
