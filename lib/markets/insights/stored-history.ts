import { LRUCache } from "lru-cache";
import { countUntil } from "../engine/columns/sections.ts";
import type { Items } from "../engine/items.ts";
import type { Timeline } from "./counts.ts";
import type { History, Said, SaidFilter } from "./history.ts";
import {
  countReview,
  type HistoryFileName,
  monthAt,
  NO_DATE,
  openReviews,
  openSentences,
  openSummary,
  type ReviewShard,
  ratingAt,
  type SentenceShard,
  unpackLanguage,
} from "./history-files.ts";
import { MAX_SENTENCES_READ } from "./limits.ts";
import { ALL_TIME, isIn, type Span } from "./periods.ts";

const CACHE_BYTES = 96 * 2 ** 20;
const TIMELINES_KEPT = 200;
const READS_AT_ONCE = 16;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Most of what is counted is never shown, so the text is decoded only when it is asked for. */
class StoredSaid implements Said {
  readonly row: number;
  readonly review: number;
  readonly topic: number;
  readonly sign: number;
  readonly clarity: number;
  readonly day?: number;
  readonly rating?: number;
  readonly #sentences: SentenceShard;
  readonly #line: number;
  #text?: string;

  constructor({ shard, row, review }: Place, sentences: SentenceShard, opinion: number) {
    this.row = row;
    this.review = review;
    this.topic = shard.topics[opinion];
    this.sign = shard.signs[opinion];
    this.clarity = sentences.clarities[opinion];
    if (shard.days[review] !== NO_DATE) this.day = shard.days[review];
    if (!Number.isNaN(shard.ratings[review])) this.rating = ratingAt(shard, review);
    this.#sentences = sentences;
    this.#line = sentences.lines[opinion];
  }

  get language(): string | undefined {
    return unpackLanguage(this.#sentences.languages[this.review]);
  }

  get text(): string {
    const { text, textStarts } = this.#sentences;
    const bytes = () => text.subarray(textStarts[this.review], textStarts[this.review + 1]);
    this.#text ??= decoder.decode(bytes()).split("\n")[this.#line];
    return this.#text;
  }
}

interface Place {
  shard: ReviewShard;
  row: number;
  review: number;
}

/** As many of the span's last months as have few enough sentences, and at least one that has any. */
function newestWithin(timeline: Timeline, { span, topic, sign }: SaidFilter & { span: Span }): Span {
  const side = sign === 1 ? "positive" : sign === -1 ? "negative" : "mentions";
  let count = 0;
  for (const [month, { topics }] of [...timeline].filter(([one]) => isIn(one, span)).sort(([a], [b]) => b - a)) {
    const more = topics.reduce((sum, counts, at) => sum + ((topic ?? at) === at ? counts[side] : 0), 0);
    if (count > 0 && count + more > MAX_SENTENCES_READ) return { first: month + 1, last: span.last };
    count += more;
  }
  return span;
}

export async function openStoredHistory(
  items: Items,
  read: (file: HistoryFileName) => Promise<Uint8Array>,
): Promise<History> {
  const { firstRows, whole, ...summary } = openSummary(await read("history/summary"));
  const files = new LRUCache<string, object>({ maxSize: CACHE_BYTES });
  const arriving = new Map<string, Promise<object>>();
  const timelines = new LRUCache<string, Timeline>({ max: TIMELINES_KEPT });

  async function load<Shard extends object>(file: HistoryFileName, open: (bytes: Uint8Array) => Shard): Promise<Shard> {
    const cached = files.get(file) ?? arriving.get(file);
    if (cached) return cached as Shard | Promise<Shard>;
    const opening = read(file).then((bytes) => {
      const shard = open(bytes);
      files.set(file, shard, { size: Math.min(bytes.length, CACHE_BYTES) });
      return shard;
    });
    arriving.set(file, opening);
    return opening.finally(() => arriving.delete(file));
  }

  /** Calls `visit` for each review of the rows, with what `alongside` gives for its shard. */
  async function eachReview<Extra>(
    rows: readonly number[],
    visit: (place: Place, extra: Extra) => void,
    alongside?: (shard: number) => Promise<Extra>,
  ): Promise<void> {
    const members = new Set(rows);
    const hasOriginals = (row: number) =>
      items.variants(row).some((group) => group.some((other) => members.has(other) && items.id(other) < items.id(row)));
    const byShard = new Map<number, number[]>();
    for (const row of members) {
      const number = countUntil(firstRows.length, (at) => firstRows[at] > row) - 1;
      byShard
        .set(number, byShard.get(number) ?? [])
        .get(number)
        ?.push(row);
    }
    for (const waiting = [...byShard.keys()]; waiting.length > 0; ) {
      const loading = waiting
        .splice(0, READS_AT_ONCE)
        .map((number) => Promise.all([number, load(`history/${number}`, openReviews), alongside?.(number)]));
      for (const [number, shard, extra] of await Promise.all(loading)) {
        for (const row of byShard.get(number) ?? []) {
          const skipsCopies = hasOriginals(row);
          const at = row - firstRows[number];
          for (let review = shard.reviewStarts[at]; review < shard.reviewStarts[at + 1]; review++) {
            if (!(skipsCopies && shard.copies[review])) visit({ shard, row, review }, extra as Extra);
          }
        }
      }
    }
  }

  async function timeline(rows: readonly number[]): Promise<Timeline> {
    const key = rows.join();
    const counted: Timeline = timelines.get(key) ?? new Map();
    if (counted.size > 0) return counted;
    await eachReview(rows, ({ shard, review }) => countReview(counted, summary.topics.length, shard, review));
    timelines.set(key, counted);
    return counted;
  }

  async function ratings(rows: readonly number[]): Promise<Map<number, number[]>> {
    const byMonth = new Map<number, number[]>();
    await eachReview(rows, ({ shard, review }) => {
      const [month, rating] = [monthAt(shard, review), ratingAt(shard, review)];
      if (!Number.isNaN(rating))
        byMonth
          .set(month, byMonth.get(month) ?? [])
          .get(month)
          ?.push(rating);
    });
    return byMonth;
  }

  async function said(rows: readonly number[], { span = ALL_TIME, topic, sign }: SaidFilter = {}): Promise<Said[]> {
    const readable = newestWithin(await timeline(rows), { span, topic, sign });
    const found: Said[] = [];
    const visit = (place: Place, sentences: SentenceShard) => {
      const { shard, review } = place;
      if (found.length >= MAX_SENTENCES_READ || !isIn(monthAt(shard, review), readable)) return;
      for (let at = shard.opinionStarts[review]; at < shard.opinionStarts[review + 1]; at++) {
        const isWanted =
          (topic ?? shard.topics[at]) === shard.topics[at] && (sign ?? shard.signs[at]) === shard.signs[at];
        if (isWanted) found.push(new StoredSaid(place, sentences, at));
      }
    };
    await eachReview(rows, visit, (number) => load(`sentences/${number}`, openSentences));
    return found;
  }

  return { ...summary, whole: new Map(whole), timeline, ratings, said };
}
