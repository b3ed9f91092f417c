import { countUntil } from "./sections.ts";

export interface StoredStrings {
  utf8: Uint8Array;
  offsets: Uint32Array;
}

export function storeStrings(strings: readonly string[]): StoredStrings {
  const offsets = new Uint32Array(strings.length + 1);
  for (let at = 0; at < strings.length; at++) offsets[at + 1] = offsets[at] + Buffer.byteLength(strings[at]);
  const utf8 = Buffer.alloc(offsets[strings.length]);
  for (let at = 0; at < strings.length; at++) utf8.write(strings[at], offsets[at]);
  return { utf8, offsets };
}

/** Strings that stay as bytes until one is asked for. */
export class Strings {
  readonly length: number;
  readonly #utf8: Buffer;
  readonly #offsets: Uint32Array;

  constructor({ utf8, offsets }: StoredStrings) {
    this.length = offsets.length - 1;
    this.#utf8 = Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length);
    this.#offsets = offsets;
  }

  at(position: number): string {
    return this.#utf8.toString("utf8", this.#offsets[position], this.#offsets[position + 1]);
  }

  /** The positions of the strings that hold every part, in rising order. The rarest part sets the pace. */
  *holding(...parts: string[]): Generator<number> {
    const sought = parts.map((part) => Buffer.from(part));
    for (let position = 0; position < this.length; ) {
      const next = sought.reduce((from, part) => this.#nextHolding(part, from), position);
      if (next === position) yield position++;
      else position = next;
    }
  }

  /** The first position from `from` on whose string holds the part, or `length`. */
  #nextHolding(part: Buffer, from: number): number {
    for (let position = from; position < this.length; position++) {
      const found = this.#utf8.indexOf(part, this.#offsets[position]);
      if (found < 0) break;
      if (found >= this.#offsets[position + 1])
        position = countUntil(this.length, (at) => this.#offsets[at + 1] > found);
      if (found + part.length <= this.#offsets[position + 1]) return position;
    }
    return this.length;
  }
}

export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** What is left of a cell once letter case, spacing and a spreadsheet's ".0" are set aside. */
export function cellKey(text: string): string {
  const key = text.normalize().trim().toLowerCase().replace(/\s+/g, " ");
  return /^(-?\d+)\.0+$/.exec(key)?.[1] ?? key;
}

const VARIABLE = /[^ -~]|['`-]|\.$/;

/** A key with one kind of apostrophe, dash and letter width, and no full stop after a last word. */
const plainKey = (key: string): string =>
  key
    .replace(/[‘’ʼ´`]/g, "'")
    .replace(/[‐‑–—]/g, "-")
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/(?<=\p{L}{2})\.$/u, "");

/** Stored dictionaries are in the order of keys as they were typed, so each key's variants take on one of those. */
function spellingsMerged(spellings: readonly string[]): readonly string[] {
  if (!spellings.some((spelling) => VARIABLE.test(spelling))) return spellings;
  const keys = spellings.map(cellKey);
  const plain = keys.map(plainKey);
  const chosen = new Map<string, number>();
  for (const [at, key] of keys.entries()) if (key === plain[at] && !chosen.has(key)) chosen.set(key, at);
  for (const [at, key] of plain.entries()) if (!chosen.has(key)) chosen.set(key, at);
  return plain.map((key) => spellings[chosen.get(key) as number]);
}

/** Sorts distinct cells by key. `codes` gives each of the given spellings its position in the result. */
export function storeDictionary(written: readonly string[]): { strings: StoredStrings; codes: Uint32Array } {
  const spellings = spellingsMerged(written);
  const keys = spellings.map(cellKey);
  const order = Array.from(keys.keys()).sort((a, b) => byCodeUnit(keys[a], keys[b]) || a - b);
  const codes = new Uint32Array(keys.length);
  const distinct: string[] = [];
  order.forEach((given, at) => {
    if (at === 0 || keys[given] !== keys[order[at - 1]]) distinct.push(spellings[given].trim());
    codes[given] = distinct.length - 1;
  });
  return { strings: storeStrings(distinct), codes };
}

export class Dictionary extends Strings {
  find(text: string): number | undefined {
    const key = cellKey(text);
    const plain = plainKey(key);
    const near = this.#findKey(key) ?? this.#findKey(plain) ?? this.#findKey(`${plain}.`);
    const mark = plain.search(/['-]/);
    if (near !== undefined || mark < 1) return near;
    const stem = plain.slice(0, mark);
    for (let code = countUntil(this.length, (at) => cellKey(this.at(at)) >= stem); code < this.length; code++) {
      const other = cellKey(this.at(code));
      if (plainKey(other) === plain) return code;
      if (!other.startsWith(stem)) break;
    }
    return undefined;
  }

  #findKey(key: string): number | undefined {
    const code = countUntil(this.length, (at) => cellKey(this.at(at)) >= key);
    return code < this.length && cellKey(this.at(code)) === key ? code : undefined;
  }
}
