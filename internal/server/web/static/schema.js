// @ts-check
// Browses the GraphQL schema by introspection, a type at a time, as the whole of a wide warehouse is large.

import { make, say } from "./dom.js";

/**
 * @typedef {{kind: string, name: string | null, ofType?: TypeRef | null}} TypeRef
 * @typedef {{name: string, description: string | null, type?: TypeRef, args?: Member[]}} Member
 * @typedef {{name: string, description: string | null, fields: Member[] | null, inputFields: Member[] | null, enumValues: Member[] | null}} Type
 */

/**
 * @param {string} query
 * @param {string} [variables] in JSON
 * @param {string} [operationName]
 */
export function post(query, variables = "{}", operationName) {
  const body = `${JSON.stringify({ query, operationName }).slice(0, -1)},"variables":${variables}}`;
  return fetch("/graphql", { method: "POST", body, headers: { "Content-Type": "application/json", Accept: "application/json" } });
}

/**
 * @param {string} query
 * @param {object} [variables]
 */
async function ask(query, variables = {}) {
  const { data, errors } = await (await post(query, JSON.stringify(variables))).json();
  if (errors) throw new Error(errors[0].message);
  return data;
}

/** @returns {Promise<string[]>} the names of the types of queries and, if there are any, of mutations */
async function rootNames() {
  const { __schema: schema } = await ask("{ __schema { queryType { name } mutationType { name } } }");
  return [schema.queryType, schema.mutationType].filter(Boolean).map((type) => type.name);
}

/**
 * @param {string} name
 * @returns {Promise<Type>}
 */
async function typeNamed(name) {
  const data = await ask(
    `query ($name: String!) { __type(name: $name) {
      name description enumValues { name description } inputFields { name description type { ...Ref } }
      fields { name description type { ...Ref } args { name description type { ...Ref } } }
    } }
    fragment Ref on __Type { kind name ofType { kind name ofType { kind name ofType { kind name } } } }`,
    { name },
  );
  return data.__type;
}

/**
 * @param {TypeRef | undefined} type
 * @returns {TypeRef | undefined}
 */
const innermost = (type) => (type?.ofType ? innermost(type.ofType) : type);

/** @param {string} table the one to prefer, if GraphQL can spell it */
export async function exampleQuery(table) {
  const lists = ((await typeNamed((await rootNames())[0])).fields ?? []).filter((field) => field.args?.some(({ name }) => name === "limit"));
  const list = lists.find(({ name }) => name === table) ?? lists[0];
  if (!list) return "{\n  __typename\n}\n";
  const { fields } = await typeNamed(innermost(list.type)?.name ?? "");
  const names = (fields ?? []).filter((field) => innermost(field.type)?.kind === "SCALAR").slice(0, 8).map(({ name }) => `    ${name}\n`);
  return `{\n  ${list.name}(limit: 10) {\n${names.join("")}  }\n}\n`;
}

/** @param {HTMLElement} pane */
export async function showSchema(pane) {
  /** The types that were looked at on the way here. The empty name stands for the roots. */
  const trail = [""];

  /**
   * @param {string} label
   * @param {() => void} step changes the trail
   */
  function button(label, step) {
    const made = make("button", "", label);
    made.addEventListener("click", async () => {
      step();
      await show();
      pane.querySelector("button")?.focus();
    });
    return made;
  }

  /**
   * @param {TypeRef} type
   * @returns {(Node | string)[]}
   */
  function spell({ kind, name, ofType }) {
    if (ofType) return kind === "LIST" ? ["[", ...spell(ofType), "]"] : [...spell(ofType), "!"];
    return [button(name ?? "", () => trail.push(name ?? ""))];
  }

  /**
   * @param {Member[]} members
   * @returns {HTMLElement}
   */
  function list(members) {
    return make("ul", "", ...members.map(({ name, description, type, args }) => make(
      "li", "",
      make("code", "", make("span", "name", name), ...(type ? [": ", ...spell(type)] : [])),
      make("p", "", description ?? ""),
      args?.length ? make("details", "", make("summary", "", say("Arguments")), list(args)) : "",
    )));
  }

  async function show() {
    const name = trail.at(-1);
    const back = name ? [button("← " + say("Back"), () => trail.length > 1 && trail.pop())] : [];
    try {
      const types = await Promise.all((name ? [name] : await rootNames()).map(typeNamed));
      if (name !== trail.at(-1)) return;
      pane.replaceChildren(...back, ...types.flatMap((type) => [
        make("h3", "", type.name), make("p", "", type.description ?? ""), list(type.fields ?? type.inputFields ?? type.enumValues ?? []),
      ]));
    } catch (error) {
      pane.replaceChildren(...back, make("p", "fault", error instanceof Error ? error.message : ""));
    }
    pane.scrollTop = 0;
  }

  await show();
}
