/** A 64-bit hash as two halves: among ten million reviews, the chance that any two share one is 1 in 370,000. */
export type Fingerprint = readonly [high: number, low: number];

function avalanche(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function mixHigh(state: number, code: number): number {
  const mixed = Math.imul(state ^ code, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function mixLow(state: number, code: number): number {
  const mixed = Math.imul(state ^ code, 0x5bd1e995);
  return mixed ^ (mixed >>> 13);
}

function finished(high: number, low: number): Fingerprint {
  const first = avalanche(high + low);
  return [first, avalanche(low + first)];
}

const START: Fingerprint = [1, 2];

/** The fingerprint of a text, or of one more text after those that made `earlier`. */
export function fingerprint(text: string, earlier: Fingerprint = START): Fingerprint {
  let high = earlier[0] ^ text.length;
  let low = earlier[1];
  for (let at = 0; at < text.length; at++) {
    high = mixHigh(high, text.charCodeAt(at));
    low = mixLow(low, text.charCodeAt(at));
  }
  return finished(high, low);
}

/** Of one number, and then a stretch of others. */
export function fingerprintOfNumbers(first: number, numbers: Uint32Array, start: number, end: number): Fingerprint {
  let high = mixHigh(end - start + 1, first);
  let low = mixLow(START[1], first);
  for (let at = start; at < end; at++) {
    high = mixHigh(high, numbers[at]);
    low = mixLow(low, numbers[at]);
  }
  return finished(high, low);
}

const VALUES = new Float64Array(8);
const VALUE_WORDS = new Uint32Array(VALUES.buffer);

/** Of up to eight numbers of any size. `kind` keeps apart the keys that share one map. */
export function fingerprintOfValues(kind: number, ...values: number[]): Fingerprint {
  // NaN has many bit patterns.
  for (let at = 0; at < values.length; at++) VALUES[at] = Number.isNaN(values[at]) ? -1 : values[at];
  return fingerprintOfNumbers(kind, VALUE_WORDS, 0, 2 * values.length);
}

/** 52 bits of a fingerprint, as a number above 0. */
export const asNumber = ([high, low]: Fingerprint): number => (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;

export const ABSENT = -1;

/** Maps fingerprints to whole numbers, in a fifth of the room that a Map with string keys takes. */
export class FingerprintMap {
  /** Three numbers a slot: both halves, then the value plus 1. */
  #slots = new Int32Array(3 * 1024);
  #size = 0;

  get(print: Fingerprint): number {
    return this.#slots[this.#find(print[0], print[1]) + 2] - 1;
  }

  set([high, low]: Fingerprint, value: number): void {
    if (this.#put(high, low, value + 1) && ++this.#size > this.#slots.length / 4) this.#grow();
  }

  /** Adds one to a count that starts at 0, and gives the new count. */
  increment(print: Fingerprint): number {
    const count = Math.max(0, this.get(print)) + 1;
    this.set(print, count);
    return count;
  }

  #find(high: number, low: number): number {
    const slots = this.#slots;
    let at = 3 * (low & (slots.length / 3 - 1));
    while (slots[at + 2] !== 0 && (slots[at] !== high || slots[at + 1] !== low)) at = (at + 3) % slots.length;
    return at;
  }

  #put(high: number, low: number, stored: number): boolean {
    const at = this.#find(high, low);
    const isNew = this.#slots[at + 2] === 0;
    this.#slots[at] = high;
    this.#slots[at + 1] = low;
    this.#slots[at + 2] = stored;
    return isNew;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += 3) if (old[at + 2] !== 0) this.#put(old[at], old[at + 1], old[at + 2]);
  }
}
