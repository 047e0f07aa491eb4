// @ts-check
// Edits staff cells in place. An editor stays in its cell until what was typed is saved, or given up.

import { around, find, hasModifier, localiseTimes, parse, say } from "./dom.js";

/** @type {Set<Editor>} */
const editors = new Set();
let edits = 0;

export function isEditing() {
  for (const editor of editors) {
    if (!editor.cell.isConnected) editors.delete(editor); // the back button has taken its row
  }
  return editors.size > 0;
}

/** Counts the edits that were tried, by which a page that was fetched meanwhile can be known to be stale. */
export const editsMade = () => edits;

/** Waits for the saves that are under way, and reports whether nothing is left unsaved. What is gets the focus. */
export async function finishEditing() {
  await Promise.all([...editors].map((editor) => editor.saving));
  if (!isEditing()) return true;
  [...editors][0].field.focus();
  return false;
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
    });
  }

  async send() {
    const body = new URLSearchParams({ seen: this.link.dataset.seen ?? "", value: this.field.value });
    if (around(this.cell, "[data-whole]")) body.set("whole", "");
    /** @type {{cell?: string, message?: string}} */
    let answer;
    try {
      answer = await (await fetch(this.link.href, { method: "POST", body, headers: { Accept: "application/json" } })).json();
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
    void renewTimeline();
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
 * @param {string} [letter] what was typed to start the edit
 */
function open(link, letter = "") {
  const cell = around(link, ".staff");
  if (!cell || cell.querySelector(".editor")) return;
  const editor = new Editor(cell);
  const { field } = editor;
  if (field instanceof HTMLSelectElement) {
    editor.box.classList.add("silent");
    field.value = letter === "Delete" ? "" : String(field.value !== "true");
    return editor.save();
  }
  field.focus();
  if (field instanceof HTMLTextAreaElement) field.setRangeText(letter, field.value.length, field.value.length, "end");
}

async function renewTimeline() {
  const timeline = document.getElementById("timeline");
  if (!timeline) return;
  const asked = edits;
  const page = parse(await fetch(location.href).then((response) => response.text(), () => ""));
  const fresh = page.getElementById("timeline");
  if (!fresh || asked !== edits) return;
  localiseTimes(fresh);
  timeline.replaceChildren(...fresh.childNodes);
}

document.addEventListener("click", (event) => {
  const link = around(event.target, ".editable");
  if (!link || hasModifier(event)) return;
  event.preventDefault();
  if (event.detail < 2) open(link);
});

document.addEventListener("keydown", (event) => {
  const link = around(event.target, ".editable");
  if (!link || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " || event.key === "F2") open(link);
  else if (link.dataset.type === "bool" ? event.key === "Delete" : event.key.length === 1) open(link, event.key);
  else return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (isEditing() && [...editors].some((editor) => editor.field.value !== editor.untouched)) event.preventDefault();
});
