// @ts-check

/**
 * A search that has been asked for. Until it arrives, the page's links and forms know nothing of it, so what they change is added
 * here: of two quick clicks on facets, neither is lost.
 */
export class Wish {
  #search;
  /** The fields of the forms that were sent, which only the server can read. */
  #fields = new URLSearchParams();

  /** @param {string} search the query of an address */
  constructor(search) {
    this.#search = new URLSearchParams(search);
  }

  /** @param {string} words */
  seek(words) {
    this.#rewind();
    if (words.trim()) this.#search.set("q", words);
    else this.#search.delete("q");
    return this;
  }

  /**
   * @param {HTMLAnchorElement} link
   * @param {string} shown the search that the link was made for
   */
  follow(link, shown) {
    const [before, after] = [new URLSearchParams(shown), new URLSearchParams(link.search)];
    this.#rewind();
    for (const [name, value] of before) {
      if (!after.has(name, value)) this.#search.delete(name, value);
    }
    for (const [name, value] of after) {
      if (before.has(name, value) || this.#search.has(name, value)) continue;
      if (name.startsWith("is.")) this.#search.append(name, value);
      else this.#search.set(name, value);
    }
    return this;
  }

  /** @param {HTMLFormElement} form */
  send(form) {
    const fields = [...new FormData(form)].filter(([name]) => name !== "with");
    this.#rewind();
    for (const [name] of fields) this.#fields.delete(name);
    for (const [name, value] of fields) this.#fields.append(name, String(value));
    return this;
  }

  address() {
    const search = new URLSearchParams(this.#search);
    // The map may have moved since the page was made.
    for (const [name, value] of new URLSearchParams(location.search)) {
      if (name === "near" || name === "zoom") search.set(name, value);
    }
    search.sort();
    const url = new URL(location.pathname, location.href);
    url.search = String(this.#fields.size > 0 ? new URLSearchParams([["with", String(search)], ...this.#fields]) : search);
    return url;
  }

  /** A change leads to the first page, with no record selected. */
  #rewind() {
    this.#search.delete("page");
    this.#search.delete("key");
  }
}
