import { LRUCache } from "lru-cache";
import { TOKEN_DIMENSIONS } from "../../core/language-model.ts";
import { withoutKeys } from "../../core/wording.ts";
import { countUntil } from "../engine/columns/sections.ts";
import type { Items } from "../engine/items.ts";
import { type Counts, spanOf, type Timeline } from "./counts.ts";
import { type Condition, type History, NO_TOPIC, type Remarked, type Said, type SaidFilter } from "./history.ts";
import {
  attributeAt,
  countReview,
  type HistoryFileName,
  isMention,
  monthAt,
  NO_DATE,
  type OpenReviews,
  openReviews,
  openSentences,
  openSummary,
  ratingAt,
  type SentenceShard,
  unpackLanguage,
} from "./history-files.ts";
import { MAX_SENTENCES_READ } from "./limits.ts";
import { ALL_TIME, isIn, type Span } from "./periods.ts";
import { type MeaningShard, openMeanings, openRemarks, type RemarkShard } from "./themes/theme-files.ts";

const CACHE_BYTES = 192 * 2 ** 20;
const TIMELINES_KEPT = 200;
const READS_AT_ONCE = 16;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

interface Place {
  shard: OpenReviews;
  row: number;
  review: number;
}

const textOf = ({ text, textStarts }: SentenceShard, review: number): string =>
  decoder.decode(text.subarray(textStarts[review], textStarts[review + 1]));

/** Most of what is counted is never shown, so the text is decoded only when it is asked for. */
class StoredSaid implements Said {
  readonly row: number;
  readonly review: number;
  readonly position?: number;
  readonly topic: number = NO_TOPIC;
  readonly sign: number = 0;
  readonly clarity: number = 0;
  readonly day?: number;
  readonly precision: number;
  readonly rating?: number;
  readonly #sentences: SentenceShard;
  readonly #line: number;
  #text?: string;

  constructor({ shard, row, review }: Place, sentences: SentenceShard, line: number, opinion?: number) {
    this.row = row;
    this.review = review;
    this.position = shard.positions[review];
    if (opinion !== undefined) {
      this.topic = shard.topics[opinion];
      this.sign = shard.signs[opinion];
      this.clarity = sentences.clarities[opinion];
    }
    if (shard.days[review] !== NO_DATE) this.day = shard.days[review];
    this.precision = shard.precisions[review];
    if (!Number.isNaN(shard.ratings[review])) this.rating = ratingAt(shard, review);
    this.#sentences = sentences;
    this.#line = line;
  }

  get language(): string | undefined {
    return unpackLanguage(this.#sentences.languages[this.review]);
  }

  get text(): string {
    this.#text ??= textOf(this.#sentences, this.review).split("\n")[this.#line];
    return this.#text;
  }
}

/** The review's sentences that pass the test, each with its clearest opinion. Of two that overlap, the first is kept. */
function matchesIn(place: Place, sentences: SentenceShard, test: (text: string) => boolean): Said[] {
  const { shard, review } = place;
  const text = textOf(sentences, review);
  if (!test(text)) return [];
  const kept: string[] = [];
  return text.split("\n").flatMap((sentence, line) => {
    if (!test(sentence) || kept.some((other) => other.includes(sentence) || sentence.includes(other))) return [];
    kept.push(sentence);
    let clearest: number | undefined;
    for (let at = shard.opinionStarts[review]; at < shard.opinionStarts[review + 1]; at++) {
      if (sentences.lines[at] === line && sentences.clarities[at] >= sentences.clarities[clearest ?? at]) clearest = at;
    }
    return new StoredSaid(place, sentences, line, clearest);
  });
}

type RemarkFiles = [RemarkShard, SentenceShard | undefined, MeaningShard | undefined];

function remarked(place: Place, [remarks, sentences, meanings]: RemarkFiles): Remarked {
  const { shard, review } = place;
  const [first, end] = [shard.opinionStarts[review], shard.opinionStarts[review + 1]];
  const topicShownBy = (remark: number): number => {
    for (let at = first; at < end; at++)
      if (sentences?.lines[at] === remarks.lines[remark] && shard.signs[at] === remarks.signs[remark])
        return shard.topics[at];
    return NO_TOPIC;
  };
  return {
    review,
    remarks,
    month: monthAt(shard, review),
    rating: ratingAt(shard, review),
    faults: () => shard.signs.subarray(first, end).reduce((count, sign) => count + Number(sign < 0), 0),
    meanings: meanings?.vectors.subarray(
      TOKEN_DIMENSIONS * meanings.starts[review],
      TOKEN_DIMENSIONS * meanings.starts[review + 1],
    ),
    said: (remark, topic = topicShownBy(remark)) =>
      Object.assign(new StoredSaid(place, sentences as SentenceShard, remarks.lines[remark]), {
        topic,
        sign: remarks.signs[remark],
        clarity: remarks.clarities[remark],
      }),
  };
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
  const { firstRows, whole, hasWhole, gaps, ...summary } = openSummary(await read("history/summary"));
  const files = new LRUCache<string, object>({ maxSize: CACHE_BYTES });
  const arriving = new Map<string, Promise<object>>();
  const timelines = new LRUCache<string, Timeline>({ max: TIMELINES_KEPT });

  async function load<Shard extends object>(
    file: HistoryFileName,
    open: (bytes: Uint8Array) => Shard | Promise<Shard>,
  ): Promise<Shard> {
    const cached = files.get(file) ?? arriving.get(file);
    if (cached) return cached as Shard | Promise<Shard>;
    const opening = read(file).then(async (bytes) => {
      const shard = await open(bytes);
      files.set(file, shard, { size: Math.min(bytes.length, CACHE_BYTES) });
      return shard;
    });
    arriving.set(file, opening);
    return opening.finally(() => arriving.delete(file));
  }

  const sentencesOf = (number: number) => load(`sentences/${number}`, openSentences);
  const reviewsOf = (number: number) =>
    load(`history/${number}`, (bytes) => openReviews(bytes, () => sentencesOf(number)));

  /** The rows by shard, each with whether to pass over the reviews that it shares with a variant. */
  function placesOf(rows: readonly number[] | "all"): Map<number, [row: number, skipsCopies: boolean][]> {
    const members = new Set(rows === "all" ? items.rowsById : rows);
    const hasOriginals = (row: number) =>
      items.variants(row).some((group) => group.some((other) => members.has(other) && items.id(other) < items.id(row)));
    const byShard = new Map<number, [number, boolean][]>();
    for (const row of members) {
      const number = countUntil(firstRows.length, (at) => firstRows[at] > row) - 1;
      byShard
        .set(number, byShard.get(number) ?? [])
        .get(number)
        ?.push([row, rows === "all" || hasOriginals(row)]);
    }
    return byShard;
  }

  function view(conditions: readonly Condition[]): History {
    const meetsAll = (shard: OpenReviews, review: number) =>
      conditions.every(([attribute, values]) => values.includes(attributeAt(shard, review, attribute)));

    /** Calls `visit` for each review of the rows in the span, with what `alongside` gives for its shard. */
    async function eachReview<Extra>(
      rows: readonly number[] | "all",
      span: Span,
      visit: (place: Place, extra: Extra) => void,
      alongside?: (shard: number) => Promise<Extra>,
    ): Promise<void> {
      const byShard = placesOf(rows);
      for (const waiting = [...byShard.keys()]; waiting.length > 0; ) {
        const loading = waiting
          .splice(0, READS_AT_ONCE)
          .map((number) => Promise.all([number, reviewsOf(number), alongside?.(number)]));
        for (const [number, shard, extra] of await Promise.all(loading)) {
          for (const [row, skipsCopies] of byShard.get(number) ?? []) {
            const at = row - firstRows[number];
            for (let review = shard.reviewStarts[at]; review < shard.reviewStarts[at + 1]; review++) {
              if ((skipsCopies && shard.copies[review]) || !meetsAll(shard, review)) continue;
              if (isIn(monthAt(shard, review), span)) visit({ shard, row, review }, extra as Extra);
            }
          }
        }
      }
    }

    async function timeline(rows: readonly number[] | "all"): Promise<Timeline> {
      const key = JSON.stringify([conditions, rows]);
      const counted: Timeline = timelines.get(key) ?? new Map();
      if (counted.size > 0) return counted;
      await eachReview(rows, ALL_TIME, ({ shard, review }) =>
        countReview(counted, summary.topics.length, shard, review),
      );
      timelines.set(key, counted);
      return counted;
    }

    return {
      ...described,
      only: (more) => view([...conditions, ...more]),
      whole: async () => (hasWhole && conditions.length === 0 ? stored : timeline("all")),
      timeline,
      async countsBy(rows, attribute, span) {
        const counted = new Map<number, Counts>();
        await eachReview(rows, span, ({ shard, review }) =>
          countReview(counted, summary.topics.length, shard, review, attributeAt(shard, review, attribute)),
        );
        return counted;
      },
      async ratings(rows, mark) {
        const byMonth = new Map<number, number[]>();
        await eachReview(rows, ALL_TIME, ({ shard, review }) => {
          const [month, rating] = [monthAt(shard, review), ratingAt(shard, review, mark)];
          if (!byMonth.has(month)) byMonth.set(month, []);
          if (!Number.isNaN(rating)) byMonth.get(month)?.push(rating);
        });
        return byMonth;
      },
      async said(rows, { span = ALL_TIME, topic, sign } = {}) {
        const found: Said[] = [];
        const visit = (place: Place, sentences: SentenceShard) => {
          const { shard, review } = place;
          if (found.length >= MAX_SENTENCES_READ) return;
          for (let at = shard.opinionStarts[review]; at < shard.opinionStarts[review + 1]; at++) {
            if (topic !== undefined && topic !== shard.topics[at]) continue;
            if (sign === undefined ? isMention(shard, at) : sign === shard.signs[at])
              found.push(new StoredSaid(place, sentences, sentences.lines[at], at));
          }
        };
        await eachReview(rows, newestWithin(await timeline(rows), { span, topic, sign }), visit, sentencesOf);
        return found;
      },
      async search(rows, span, test) {
        const found: Said[] = [];
        const visit = (place: Place, sentences: SentenceShard) => {
          if (found.length < MAX_SENTENCES_READ) found.push(...matchesIn(place, sentences, test));
        };
        await eachReview(rows, span, visit, sentencesOf);
        return found;
      },
      async eachRemarked(rows, span, visit, reading) {
        const filesOf = (number: number): Promise<RemarkFiles> =>
          Promise.all([
            load(`remarks/${number}`, openRemarks),
            reading && sentencesOf(number),
            reading === "meanings" ? load(`meanings/${number}`, openMeanings) : undefined,
          ]);
        if (summary.themes) await eachReview(rows, span, (place, files) => visit(remarked(place, files)), filesOf);
      },
    };
  }

  const stored: Timeline = new Map(whole);
  const described = {
    ...summary,
    dates: spanOf(stored),
    gaps: { dates: gaps.dates && withoutKeys(gaps.dates), stars: gaps.stars && withoutKeys(gaps.stars) },
  };
  return view([]);
}
