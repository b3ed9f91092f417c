import { UNKNOWN, WordTable } from "./word-table.ts";

/** What stands between a token and the one before it. */
export const SPACE = 0;
export const COMMA = 1;
export const DASH = 2;
export const FULL_STOP = 3;

const APOSTROPHE = 4;
const SYMBOL = 5;
const HYPHEN = 6;
const POINT = 7;
/** From here up, an entry of `KINDS` is the letter or digit itself, in lower case and without its accent. */
const LETTER = 8;
const KINDS = characterKinds();

function characterKinds(): Uint16Array {
  const kinds = new Uint16Array(0x10000).map((_, code) => code);
  for (let code = 0; code < 0x590; code++) {
    const character = String.fromCharCode(code);
    kinds[code] = /[\p{L}\p{N}]/u.test(character) ? character.toLowerCase().normalize("NFD").charCodeAt(0) : SPACE;
  }
  kinds.fill(SPACE, 0x2000, 0x2600).fill(SYMBOL, 0x2600, 0x2c00).fill(SPACE, 0x3000, 0x3040);
  // An emoji is known by the second half of its surrogate pair.
  kinds.fill(SPACE, 0xd800, 0xdc00).fill(SYMBOL, 0xdc00, 0xe000).fill(SPACE, 0xe000, 0xf900).fill(SPACE, 0xfe00);
  const marks: [string, number][] = [
    [",，", COMMA],
    [";:()[]|–—•", DASH],
    ["!?\n\r…。！？", FULL_STOP],
    ["'’‘`´", APOSTROPHE],
    ["$€£₹¥&", SYMBOL],
    ["-", HYPHEN],
    [".", POINT],
  ];
  for (const [characters, kind] of marks) for (const mark of characters) kinds[mark.charCodeAt(0)] = kind;
  return kinds;
}

const ABBREVIATION = /(?<![a-z])(?:mr|mrs|ms|dr|st|mt|vs|rs|e\.g|i\.e)$/i;
const LONGEST_ABBREVIATION = 4;
const LONGEST_PAIR_OF_WORDS = 40;
export const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const TYPED_FACE = /(?:[:;]['-]?(?:\)+|D+)|(:['-]?\(+))(?![\p{L}\p{N}])/uy;
const [SMILE, FROWN] = ["🙂", "😞"].map((face) => face.charCodeAt(1));
const hashOfSymbol = (code: number): number => Math.imul(code, 0x9e3779b1);
const QUESTION_MARK = "?".charCodeAt(0);
const QUOTE = "'".charCodeAt(0);
const I = "i".charCodeAt(0);
const L = "l".charCodeAt(0);

/** Cuts text into word ids in one pass. Its arrays are reused, so they hold only the latest text. */
export class Tokeniser {
  readonly table: WordTable;
  text = "";
  count = 0;
  /** Whether the tokens are an English gloss of the text, and not its own words. */
  glossed = false;
  words = new Int32Array(256);
  gaps = new Uint8Array(256);
  starts = new Int32Array(256);
  ends = new Int32Array(256);

  /** The text's code units. Strings come in several layouts, so `charCodeAt` would test for each at every character. */
  private codes = new Uint16Array(1024);
  private codeBytes = Buffer.from(this.codes.buffer);

  constructor(table = new WordTable()) {
    this.table = table;
  }

  /** The character that a token starts with. */
  initialOf(token: number): number {
    return this.codes[this.starts[token]];
  }

  endsQuestion(token: number): boolean {
    const end = this.ends[token];
    return this.codes[end] === QUESTION_MARK || (this.codes[end] === 32 && this.codes[end + 1] === QUESTION_MARK);
  }

  /** Forgets the tokens, so that a gloss of the text can be pushed in their place. */
  startGloss(text: string): void {
    this.text = text;
    this.count = 0;
    this.glossed = true;
  }

  /** The ids of a phrase's words, which join the table if they are new. */
  intern(phrase: string): number[] {
    this.read(phrase, true);
    return Array.from(this.words.subarray(0, this.count));
  }

  read(text: string, addWords = false): void {
    const { length } = text;
    if (length >= this.codes.length) {
      this.codes = new Uint16Array(length * 2);
      this.codeBytes = Buffer.from(this.codes.buffer);
    }
    const { codes } = this;
    this.codeBytes.write(text, "utf16le");
    codes[length] = 0;
    // Some exports write "did n't", which is one word as "did'n't" would be.
    for (let at = text.indexOf("n't"); at >= 0; at = text.indexOf("n't", at + 3)) {
      if (at > 0 && codes[at - 1] === 32) codes[at - 1] = QUOTE;
    }
    this.text = text;
    this.count = 0;
    this.glossed = false;
    let gap = FULL_STOP;
    let at = 0;
    let limit = length;
    while (at < length) {
      let kind = KINDS[codes[at]];
      if (kind < LETTER && kind !== SYMBOL) {
        if (kind !== SPACE) {
          const faceEnd = kind === DASH ? this.readFace(at) : at;
          gap = Math.max(gap, faceEnd === at ? this.gapAt(text, at, kind) : COMMA);
          at = Math.max(at, faceEnd - 1);
        }
        at++;
        continue;
      }
      const start = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      if (kind === SYMBOL) {
        second = codes[at++];
        first = hashOfSymbol(second);
      } else {
        let previous = 0;
        let beforePrevious = 0;
        for (;;) {
          // "Goooood" is "good", but 1000 is not 100, and III is not II.
          if (((kind ^ previous) | (kind ^ beforePrevious)) !== 0 || isDigit(kind) || kind === I) {
            first = Math.imul(first ^ kind, 0x01000193);
            second = (Math.imul(second, 0x2f0b4c47) + kind) | 0;
          }
          beforePrevious = previous;
          previous = kind;
          kind = KINDS[codes[++at]];
          if (kind >= LETTER && at < limit) continue;
          if (kind !== APOSTROPHE || at + 1 >= limit) break;
          // "Didn't" and "didnt" are one word, but "we'll" is not "well".
          kind = KINDS[codes[at + 1]];
          if (kind < LETTER || kind === L) break;
          at++;
        }
      }
      let word = this.table.find(first, second);
      if (word === UNKNOWN && addWords) word = this.table.add(first, second, spellingOf(text, start, at));
      const seam = word === UNKNOWN && limit === length ? seamIn(codes, start, at) : -1;
      if (seam >= 0) {
        at = start;
        limit = seam;
        continue;
      }
      this.push(word, gap, start, at);
      gap = limit === length ? SPACE : FULL_STOP;
      limit = length;
      if (codes[at] === 32) at++;
    }
  }

  /** The first token that starts at or after a place in the text, or `count`. */
  firstFrom(offset: number): number {
    let at = this.count;
    while (at > 0 && this.starts[at - 1] >= offset) at--;
    return at;
  }

  /** Reads ":)" or ":(" as its emoji, in the clause that it follows. Returns where it ends, or `at` if there is none. */
  private readFace(at: number): number {
    TYPED_FACE.lastIndex = at;
    const face = this.codes[at + 1] === 32 ? null : TYPED_FACE.exec(this.text);
    if (!face) return at;
    const symbol = face[1] ? FROWN : SMILE;
    const word = this.table.find(hashOfSymbol(symbol), symbol);
    this.push(word, this.count === 0 ? FULL_STOP : SPACE, at, TYPED_FACE.lastIndex);
    return TYPED_FACE.lastIndex;
  }

  private gapAt(text: string, at: number, kind: number): number {
    if (kind === APOSTROPHE) return SPACE;
    const touchesWord = this.count > 0 && this.ends[this.count - 1] === at;
    const next = this.codes[at + 1];
    if (kind === HYPHEN) return touchesWord && KINDS[next] >= LETTER ? SPACE : DASH;
    if (touchesWord && isDigit(next) && isDigit(this.codes[at - 1])) return SPACE;
    if (kind !== POINT) return kind;
    const short = touchesWord && at - this.starts[this.count - 1] <= 3;
    return short && ABBREVIATION.test(text.slice(Math.max(0, at - LONGEST_ABBREVIATION), at)) ? SPACE : FULL_STOP;
  }

  push(word: number, gap: number, start: number, end: number): void {
    const index = this.count++;
    if (index === this.words.length) {
      this.words = doubled(this.words);
      this.gaps = doubled(this.gaps);
      this.starts = doubled(this.starts);
      this.ends = doubled(this.ends);
    }
    this.words[index] = word;
    this.gaps[index] = gap;
    this.starts[index] = start;
    this.ends[index] = end;
  }
}

/** Exports often lose line breaks, as in "very cleanBreakfast was good". Returns where the second word starts, or -1. */
function seamIn(codes: Uint16Array, start: number, end: number): number {
  if (end - start > LONGEST_PAIR_OF_WORDS) return -1;
  for (let at = start + 3; at < end - 1; at++) {
    if (codes[at] >= 65 && codes[at] <= 90 && codes[at - 1] >= 97 && codes[at + 1] >= 97) return at;
  }
  return -1;
}

function spellingOf(text: string, start: number, end: number): string {
  const halfAnEmoji = start > 0 && (text.charCodeAt(start) & 0xfc00) === 0xdc00;
  return text.slice(halfAnEmoji ? start - 1 : start, end).toLowerCase();
}

/** A copy with room for twice `length` entries. */
export function doubled<T extends Int32Array | Uint8Array | Int8Array | Float32Array>(
  array: T,
  length = array.length,
): T {
  const larger = new (array.constructor as new (length: number) => T)(length * 2);
  larger.set(array);
  return larger;
}
