export interface Element {
  /** Which outermost array it lies in, from 1. */
  list: number;
  number: number;
  /** Absent for an element that is no object or array. */
  json?: string;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [...'"\\,[]{}'].map((mark) =>
  mark.charCodeAt(0),
);
const SPACE = 32;

/** Cuts streamed JSON into the elements of its outermost arrays, so that JSON.parse can take them one at a time. */
export class ListSplitter {
  /** The elements begun so far in the latest array. */
  count = 0;
  #list = 0;
  /** 0 outside arrays, 1 between elements, and more inside one. */
  #depth = 0;
  #inString = false;
  #escaped = false;
  #inScalar = false;
  #held = "";

  get isOpen(): boolean {
    return this.#depth > 0;
  }

  write(text: string): Element[] {
    const elements: Element[] = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.#inString) {
        this.#inString = this.#escaped || code !== QUOTE;
        this.#escaped = !this.#escaped && code === BACKSLASH;
        continue;
      }
      this.#inString = code === QUOTE;
      if (this.#depth === 0) {
        if (code === OPEN_ARRAY) this.#beginList();
      } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
        if (++this.#depth > 2) continue;
        start = at;
        this.count++;
      } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
        if (--this.#depth !== 1) continue;
        elements.push({ list: this.#list, number: this.count, json: this.#held + text.slice(start, at + 1) });
        this.#held = "";
      } else if (this.#depth === 1 && code > SPACE) {
        if (code !== COMMA && !this.#inScalar) elements.push({ list: this.#list, number: ++this.count });
        this.#inScalar = code !== COMMA;
      }
    }
    if (this.#depth > 1) this.#held += text.slice(start);
    return elements;
  }

  #beginList(): void {
    this.#depth = 1;
    this.#list++;
    this.#inScalar = false;
    this.count = 0;
  }
}
