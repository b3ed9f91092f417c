export interface Element {
  /** The keys that lead to its array, such as `feed.entry`. Empty where the array is the document. */
  list: string;
  number: number;
  /** Absent for an element that is no object. */
  json?: string;
}

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [...'"\\,:[]{}'].map(
  (mark) => mark.charCodeAt(0),
);
const SPACE = 32;
const KEY_LENGTH = 200;
const PATH_KEYS = 32;

/**
 * Cuts streamed JSON into the objects of its outermost arrays, so that JSON.parse can take them one at a time.
 * An array of arrays, with one for each page or query, counts as one.
 */
export class ListSplitter {
  /** The elements begun so far in the latest array. */
  count = 0;
  #list = "";
  /** The latest key of each object that is open round the arrays. */
  readonly #keys: string[] = [];
  #wrappers = 0;
  #latestString = "";
  /** The arrays that are open round the elements, and the objects that are open inside one. */
  #arrays = 0;
  #objects = 0;
  #inString = false;
  #escaped = false;
  #inScalar = false;
  #held = "";

  get isOpen(): boolean {
    return this.#arrays > 0 || this.#wrappers > 0;
  }

  write(text: string): Element[] {
    const elements: Element[] = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.#inString) {
        this.#inString = this.#escaped || code !== QUOTE;
        this.#escaped = !this.#escaped && code === BACKSLASH;
        if (this.#arrays === 0 && this.#inString && this.#latestString.length < KEY_LENGTH)
          this.#latestString += text[at];
        continue;
      }
      this.#inString = code === QUOTE;
      if (this.#arrays === 0) this.#readWrapper(code);
      else if (code === OPEN_OBJECT) {
        if (++this.#objects > 1) continue;
        start = at;
        this.count++;
      } else if (this.#objects > 0) {
        if (code !== CLOSE_OBJECT || --this.#objects > 0) continue;
        elements.push({ list: this.#list, number: this.count, json: this.#held + text.slice(start, at + 1) });
        this.#held = "";
      } else if (code === OPEN_ARRAY) this.#arrays++;
      else if (code === CLOSE_ARRAY) this.#arrays--;
      else if (code > SPACE) {
        if (code !== COMMA && !this.#inScalar) elements.push({ list: this.#list, number: ++this.count });
        this.#inScalar = code !== COMMA;
      }
    }
    if (this.#objects > 0) this.#held += text.slice(start);
    return elements;
  }

  #readWrapper(code: number): void {
    if (code === QUOTE) this.#latestString = "";
    else if (code === OPEN_OBJECT) this.#wrappers++;
    else if (code === CLOSE_OBJECT) this.#wrappers--;
    else if (code === COLON && this.#wrappers > 0 && this.#wrappers <= PATH_KEYS) {
      this.#keys[this.#wrappers - 1] = this.#latestString;
    } else if (code === OPEN_ARRAY) {
      const keys = this.#keys.slice(0, this.#wrappers).join(".");
      const list = keys.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
      // Documents that were appended to one file go on with the same list.
      if (list !== this.#list) this.count = 0;
      this.#list = list;
      this.#arrays = 1;
      this.#inScalar = false;
    }
  }
}
