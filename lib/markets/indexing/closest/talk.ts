import { sum } from "../../../core/sums.ts";
import { packLists } from "../../engine/columns/sections.ts";
import { byCodeUnit } from "../../engine/columns/strings.ts";
import type { Talk } from "../../engine/input.ts";
import type { ReviewWords, WordCounts } from "../mine/review-words.ts";
import { addTo, dot, mainDirections } from "./main-directions.ts";

/*
 * What an item's customers talk of: how far each word's count lies from what the market's habit would give it, in the
 * few directions along which items differ most. Those are learnt from a sample, so the cost is linear in the reviews.
 */

export const TALK_SAMPLE = 800;
const FEWEST_ITEMS = 4;
const DIRECTIONS = 16;
const VOCABULARY = 2500;
/** With this many reviews an item's vector has half its square length: a few reviews never make two items alike. */
const HALF_TRUSTED = 5;
/** In a market of this many items, talk is half trusted: what is usual there is largely each item's own doing. */
const FEW_ITEMS = 10;
const FAVOURITES = 12;
/** A favourite word is used this many times as often as usual, and by this many reviewers. */
const MARKED = 2.5;
const FEWEST_USES = 3;

/** Anscombe's transform: chance moves a rare word's count as far as a common one's. */
const steadied = (count: number): number => Math.sqrt(count + 3 / 8);

/** Which of the source's words say only which item is meant, and which are no reason to give a reader. */
export interface WordTests {
  isName(word: number): boolean;
  isDull(word: number): boolean;
}

export class TalkModel {
  readonly #source: ReviewWords;
  /** The vocabulary, as the source numbers words, and for each of the source's words its place here, or -1. */
  readonly #words: number[];
  readonly #places: Int32Array;
  readonly #trust: number;
  readonly #isDull: boolean[];
  readonly #shares: Float64Array;
  /** Word after word, its part of each direction. */
  readonly #parts: Float64Array;
  readonly #centre: Float64Array;
  readonly #silences = new Map<number, { usual: Float64Array; vector: Float64Array; squares: number }>();
  readonly #directions: Float64Array[];

  /** Undefined where too few items have words in common. */
  static learn(source: ReviewWords, sample: number[], { isName, isDull }: WordTests): TalkModel | undefined {
    const items = sample.map((item) => source.of(item)).filter(({ reviews }) => reviews > 0);
    const users = new Uint32Array(source.spellings.length);
    for (const { words } of items) for (const word of words) users[word]++;
    const fewest = Math.max(2, Math.min(4, items.length / 20));
    const words = [...users.keys()]
      .filter((word) => users[word] >= fewest && !isName(word))
      .sort((a, b) => users[b] - users[a] || byCodeUnit(source.spellings[a], source.spellings[b]))
      .slice(0, VOCABULARY);
    return items.length < FEWEST_ITEMS || words.length < 2
      ? undefined
      : new TalkModel(source, words, items, words.map(isDull));
  }

  private constructor(source: ReviewWords, words: number[], sample: WordCounts[], isDull: boolean[]) {
    this.#isDull = isDull;
    this.#trust = 1 / (1 + (FEW_ITEMS / sample.length) ** 2);
    this.#source = source;
    this.#words = words;
    this.#places = new Int32Array(source.spellings.length).fill(-1);
    for (const [place, word] of words.entries()) this.#places[word] = place;
    const rows = sample.map(({ words: used, counts }) => {
      const row = new Float64Array(words.length);
      for (const [at, word] of used.entries()) if (this.#places[word] >= 0) row[this.#places[word]] = counts[at];
      return row;
    });
    const totals = new Float64Array(words.length);
    for (const row of rows) addTo(totals, row, 1);
    const all = sum(totals);
    this.#shares = totals.map((total) => total / all);

    const mean = new Float64Array(words.length);
    for (const row of rows) {
      const total = sum(row);
      for (let at = 0; at < row.length; at++) row[at] = steadied(row[at]) - steadied(total * this.#shares[at]);
      const length = Math.sqrt(dot(row, row)) || 1;
      for (let at = 0; at < row.length; at++) row[at] /= length;
      addTo(mean, row, 1 / rows.length);
    }
    for (const row of rows) addTo(row, mean, -1);
    const directions = mainDirections(rows, DIRECTIONS);
    this.#directions = directions;
    this.#centre = Float64Array.from(directions, (direction) => dot(direction, mean));
    this.#parts = new Float64Array(words.length * DIRECTIONS).map(
      (_, at) => directions[at % DIRECTIONS][Math.floor(at / DIRECTIONS)],
    );
  }

  /** Of every item, or only of those that are `wanted`. `skipped` has 1 for each review to leave out. */
  talk(itemCount: number, { wanted, skipped }: { wanted?: ReadonlySet<number>; skipped?: Uint8Array } = {}): Talk {
    const vectors = new Float32Array(itemCount * DIRECTIONS);
    const favourites = Array.from({ length: itemCount }, (_, item) =>
      wanted?.has(item) === false ? [] : this.#place(this.#source.of(item, skipped), vectors, item * DIRECTIONS),
    );
    return {
      vectors,
      words: this.#words.map((word) => this.#source.spellings[word]),
      favourites: packLists(favourites),
    };
  }

  /** Writes an item's vector, and gives its favourite words. */
  #place({ words, counts, reviews }: WordCounts, vectors: Float32Array, start: number): number[] {
    const [places, parts] = [this.#places, this.#parts];
    // In order of place, so that the sums round alike however the reviews came.
    const packed = new Float64Array(words.length);
    let [used, total] = [0, 0];
    for (let at = 0; at < words.length; at++) {
      if (places[words[at]] < 0) continue;
      packed[used++] = places[words[at]] * 2 ** 32 + counts[at];
      total += counts[at];
    }
    if (used === 0) return [];
    const silence = this.#silence(total);
    const vector = silence.vector.slice();
    let { squares } = silence;
    const marked: { place: number; excess: number }[] = [];
    for (const entry of packed.subarray(0, used).sort()) {
      const place = Math.floor(entry / 2 ** 32);
      const count = entry - place * 2 ** 32;
      const [gain, excess] = [steadied(count) - steadied(0), steadied(count) - silence.usual[place]];
      squares += excess * excess - (excess - gain) ** 2;
      for (let at = 0; at < DIRECTIONS; at++) vector[at] += gain * parts[place * DIRECTIONS + at];
      const isMarked = count >= FEWEST_USES && count >= MARKED * total * this.#shares[place];
      if (isMarked && !this.#isDull[place]) marked.push({ place, excess });
    }
    addTo(vector, this.#centre, -Math.sqrt(Math.max(0, squares)));
    const scale = Math.sqrt((this.#trust * reviews) / (reviews + HALF_TRUSTED) / dot(vector, vector));
    if (Number.isFinite(scale)) for (let at = 0; at < DIRECTIONS; at++) vectors[start + at] = vector[at] * scale;
    marked.sort((a, b) => b.excess - a.excess);
    return marked.slice(0, FAVOURITES).map(({ place }) => place);
  }

  /** An item of about this many words that used none of them. With this at hand, an item costs only the words it has. */
  #silence(total: number) {
    const step = Math.round(Math.log2(total) * 8);
    let silence = this.#silences.get(step);
    if (!silence) {
      const usual = this.#shares.map((share) => steadied(share * 2 ** (step / 8)));
      const row = usual.map((value) => steadied(0) - value);
      const vector = Float64Array.from(this.#directions, (direction) => dot(direction, row));
      silence = { usual, vector, squares: dot(row, row) };
      this.#silences.set(step, silence);
    }
    return silence;
  }
}
