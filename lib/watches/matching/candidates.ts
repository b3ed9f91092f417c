import { hashOf } from "./codes.ts";
import type { Description } from "./description.ts";

/** The most index entries read for one product. This is what keeps the time in proportion to the shops' sizes. */
const POSTINGS = 500;
/** So many products are compared letter by letter, and so many of those are given to the model. */
const SHORTLIST = 16;
const CANDIDATES = 4;
const GRAM = 4;
const GRAM_BITS = 18;

const slotOf = (hash: number, bits: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - bits);

/** The hashes under which a product is found: its tokens, each two in a row, and its codes. */
function keysOf({ tokens, codes, sku, gtin }: Description): number[] {
  const singles = tokens.map((token) => hashOf(token));
  const pairs = tokens.slice(1).map((token, at) => hashOf(token, singles[at]));
  return [...new Set([...singles, ...pairs, ...[...codes, sku, gtin].flatMap((code) => (code ? hashOf(code) : []))])];
}

function forEachGram(text: string, visit: (slot: number) => void): void {
  let window = 0;
  for (let at = 0; at < text.length; at++) {
    window = (window << 8) ^ text.charCodeAt(at);
    if (at >= Math.min(GRAM, text.length) - 1) visit(slotOf(window, GRAM_BITS));
  }
}

/** The places of the `count` highest scores, the highest first. */
function highest(places: number[], scoreOf: (place: number) => number, count: number): number[] {
  const best: number[] = [];
  const scores: number[] = [];
  for (const place of places) {
    const score = scoreOf(place);
    let at = Math.min(best.length, count);
    for (; at > 0 && scores[at - 1] < score; at--) {
      best[at] = best[at - 1];
      scores[at] = scores[at - 1];
    }
    best[at] = place;
    scores[at] = score;
  }
  return best.slice(0, count);
}

/** An inverted index of one shop, in flat arrays. */
class Postings {
  private readonly bits: number;
  /** The key in each slot, by linear probing. 0 marks a free one. */
  private readonly table: Int32Array;
  private readonly starts: Int32Array;
  private readonly places: Int32Array;
  private readonly sums: Float32Array;
  readonly keys: number[][];

  constructor(keys: number[][]) {
    this.keys = keys;
    const total = keys.reduce((sum, own) => sum + own.length, 0);
    this.bits = Math.ceil(Math.log2(1.5 * total + 2));
    this.table = new Int32Array(2 ** this.bits);
    this.starts = new Int32Array(2 ** this.bits + 1);
    for (const own of keys) {
      for (const key of own) {
        const slot = this.slot(key);
        this.table[slot] = key;
        this.starts[slot]++;
      }
    }
    for (let slot = 1; slot < this.starts.length; slot++) this.starts[slot] += this.starts[slot - 1];
    this.places = new Int32Array(total);
    for (const [place, own] of keys.entries()) {
      for (const key of own) this.places[--this.starts[this.slot(key)]] = place;
    }
    this.sums = new Float32Array(keys.length);
  }

  private slot(key: number): number {
    const { table } = this;
    let slot = slotOf(key, this.bits);
    while (table[slot] !== key && table[slot] !== 0) slot = (slot + 1) & (table.length - 1);
    return slot;
  }

  count(key: number): number {
    const slot = this.slot(key);
    return this.starts[slot + 1] - this.starts[slot];
  }

  having(key: number, most: number): Int32Array {
    const start = this.starts[this.slot(key)];
    return this.places.subarray(start, start + Math.min(most, this.count(key)));
  }

  /** The products that share the most with these keys, going by the rarest. */
  shortlist(keys: number[]): number[] {
    const { sums } = this;
    const met: number[] = [];
    let left = POSTINGS;
    const lists = keys.map((key) => ({ key, count: this.count(key) })).sort((a, b) => a.count - b.count);
    for (const { key, count } of lists) {
      if (count > left && met.length > 0) break;
      const weight = Math.log(1 + sums.length / count);
      for (const place of this.having(key, left)) {
        if (sums[place] === 0) met.push(place);
        sums[place] += weight;
      }
      left -= count;
    }
    const best = highest(met, (place) => sums[place] / Math.sqrt(this.keys[place].length), SHORTLIST);
    for (const place of met) sums[place] = 0;
    return best;
  }
}

/** 0 is our shop, and 1 is theirs. */
export type Side = 0 | 1;

/** Two shops' products, indexed so that each finds its likeliest counterparts without meeting the rest. */
export class CandidateIndex {
  private readonly postings: Postings[];
  private readonly idf = new Float32Array(2 ** GRAM_BITS);
  /** The tf-idf vector of the product being looked up. It is all zero between look-ups. */
  private readonly query = new Float32Array(2 ** GRAM_BITS);
  private readonly norms: number[][];
  private readonly size: number;
  private readonly shops: [Description[], Description[]];

  constructor(shops: [Description[], Description[]]) {
    this.shops = shops;
    this.postings = shops.map((shop) => new Postings(shop.map(keysOf)));
    this.size = shops[0].length + shops[1].length;
    for (const { joined } of shops.flat()) forEachGram(joined, (slot) => this.idf[slot]++);
    this.idf = this.idf.map((count) => count && Math.log(1 + this.size / count));
    this.norms = shops.map((shop) =>
      shop.map(({ joined }) => this.withQuery(joined, () => Math.sqrt(this.dot(joined)) || 1)),
    );
  }

  private withQuery<Result>(text: string, work: () => Result): Result {
    const { query, idf } = this;
    forEachGram(text, (slot) => (query[slot] += idf[slot]));
    const result = work();
    forEachGram(text, (slot) => (query[slot] = 0));
    return result;
  }

  private dot(text: string): number {
    const { query, idf } = this;
    let sum = 0;
    for (let at = 0, window = 0; at < text.length; at++) {
      window = (window << 8) ^ text.charCodeAt(at);
      const slot = slotOf(window, GRAM_BITS);
      if (at >= GRAM - 1 || at === text.length - 1) sum += query[slot] * idf[slot];
    }
    return sum;
  }

  /** How many products have a word or a code, in the shop that has more of them. */
  uses(term: string): number {
    const key = hashOf(term);
    return Math.max(1, this.postings[0].count(key), this.postings[1].count(key));
  }

  /** From 0 for a term that every product has, to 1 for one that a single product has. */
  rarity(term: string): number {
    return 1 - Math.log(this.uses(term)) / Math.log(this.size + 10);
  }

  /** A product's likeliest counterparts and all that share a code with it, with the cosine of their character 4-grams. */
  candidates(side: Side, place: number): { place: number; cosine: number }[] {
    const { joined, gtin, mpn, sku } = this.shops[side][place];
    const [others, postings, norms] = [this.shops[1 - side], this.postings[1 - side], this.norms[1 - side]];
    return this.withQuery(joined, () => {
      const cosineOf = (other: number) => this.dot(others[other].joined) / norms[other] / this.norms[side][place];
      const alike = highest(postings.shortlist(this.postings[side].keys[place]), cosineOf, CANDIDATES);
      const coded = [gtin, mpn, sku].flatMap((code) => (code ? [...postings.having(hashOf(code), CANDIDATES)] : []));
      return [...new Set([...alike, ...coded])].map((other) => ({ place: other, cosine: cosineOf(other) }));
    });
  }
}
