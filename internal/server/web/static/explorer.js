// @ts-check
// The GraphQL explorer. Variables and results pass through as text, as JavaScript's numbers would round large integers.

import { find, make, say } from "./dom.js";
import { exampleQuery, post, showSchema } from "./schema.js";

const query = find("#query", HTMLTextAreaElement);
const variables = find("#variables", HTMLTextAreaElement);
const result = find("#result", HTMLElement);
const outcome = find("#outcome", HTMLElement);
/** Past this many characters a result is shown without colours, which would take too long. */
const mostColoured = 200_000;
let runs = 0;

/**
 * Indents JSON without reading its values.
 * @param {string} json
 */
function pretty(json) {
  const coloured = document.createDocumentFragment();
  let plain = "";
  let depth = 0;
  const newLine = () => "\n" + "  ".repeat(depth);
  for (const [, token, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],]|[^\s{}[\],:"]+)(\s*:)?/g)) {
    if (token === "{" || token === "[") {
      depth++;
      plain += token + newLine();
    } else if (token === "}" || token === "]") {
      depth--;
      plain += newLine() + token;
    } else if (token === ",") {
      plain += token + newLine();
    } else if (json.length > mostColoured) {
      plain += token + (colon ? ": " : "");
    } else {
      coloured.append(plain, make("span", colon ? "name" : token[0] === '"' ? "string" : "literal", token));
      plain = colon ? ": " : "";
    }
  }
  coloured.append(plain);
  return coloured;
}

/** Gives the name of the operation that the caret is in, where there are several. */
function operationName() {
  const operations = [...query.value.matchAll(/^\s*?(?:query|mutation)\s+(\w+)/gm)];
  if (operations.length < 2) return undefined;
  return (operations.findLast((match) => match.index <= query.selectionStart) ?? operations[0])[1];
}

/**
 * @param {string} status
 * @param {boolean} failed
 * @param {Node | string} content
 */
function report(status, failed, content) {
  outcome.textContent = status;
  outcome.classList.toggle("bad", failed);
  result.replaceChildren(content);
}

/** Writes the query to the address, which outlasts a reload or a change of language. */
function remember() {
  history.replaceState(null, "", "#" + new URLSearchParams({ query: query.value, variables: variables.value }));
}

async function run() {
  const number = ++runs;
  const given = variables.value.trim() || "{}";
  try {
    JSON.parse(given);
  } catch (error) {
    return report("", true, say("The variables are not valid JSON: %s", error instanceof Error ? error.message : ""));
  }
  remember();
  outcome.textContent = say("Running…");
  const started = performance.now();
  try {
    const response = await post(query.value, given, operationName());
    const text = await response.text();
    if (number !== runs) return;
    const isJSON = response.headers.get("Content-Type")?.includes("json");
    const failed = !response.ok || !isJSON || "errors" in JSON.parse(text);
    report(`${response.status} · ${Math.round(performance.now() - started)} ms`, failed, isJSON ? pretty(text) : text);
  } catch {
    if (number === runs) report("", true, say("The server cannot be reached."));
  }
}

/**
 * Enter keeps the indent. Tab is left alone, so that the keyboard can leave the editor.
 * @param {HTMLTextAreaElement} editor
 * @param {KeyboardEvent} event
 */
function press(editor, event) {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) return void run();
  const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1) ?? "";
  const indent = (line.match(/^[ \t]*/)?.[0] ?? "") + (/[{([]$/.test(line.trimEnd()) ? "  " : "");
  document.execCommand("insertText", false, "\n" + indent); // unlike setting the value, this can be undone
}

for (const editor of [query, variables]) {
  editor.addEventListener("keydown", (event) => press(editor, event));
  editor.addEventListener("change", remember);
}
find("#execute", HTMLElement).addEventListener("click", run);

// A query from a link is shown but never run, as it could be a mutation.
function recall() {
  const linked = new URLSearchParams(location.hash.slice(1));
  query.value = linked.get("query") ?? "";
  variables.value = linked.get("variables") ?? "";
}

recall();
addEventListener("hashchange", recall);
void showSchema(find("#schema", HTMLElement));
const example = query.value ? "" : await exampleQuery(find("#explorer", HTMLElement).dataset.table ?? "").catch(() => "");
query.value ||= example;
