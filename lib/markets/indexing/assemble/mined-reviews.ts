import { CorruptDataError } from "../../../core/errors.ts";
import { NO_ITEM, SegmentTally } from "../../engine/tally.ts";
import { unpackLanguage } from "../../insights/history-files.ts";
import { packThemes, type StoredTheme } from "../../insights/themes/theme-files.ts";
import { READER_ID } from "../../reviews/encoding/packed-clauses.ts";
import { needsOf, type SpokenNeed } from "../../reviews/spec.ts";
import { type FoundTheme, findThemes } from "../../reviews/themes/find-themes.ts";
import type { Findings } from "../findings.ts";
import { type MinedPart, type OpenPart, OUTCOMES, openMined } from "../mine/parts.ts";
import { ReviewWords } from "../mine/review-words.ts";
import type { Plan } from "../plan.ts";
import { CUSTOMER, SECOND_HALF } from "../read-reviews/distinct-reviews.ts";
import type { MarketReport } from "../report.ts";
import { openVectors } from "../themes/remark-writer.ts";
import { sampleWordings } from "../themes/wordings.ts";
import { writeRemarks } from "../themes/write-remarks.ts";
import { NeedSets } from "./need-sets.ts";
import { type HistoryFile, opinionNames, type PlannedReviews, writeHistory } from "./write-history.ts";

/** For one opinion feature, a count for each item. */
export interface OpinionCounts {
  mentions: Uint32Array;
  positive: Uint32Array;
}

/** What some reviews say about some items. */
export interface Reading {
  tally: SegmentTally;
  opinions: Map<string, OpinionCounts>;
  reviewCounts: Uint32Array;
}

/** One half of the reviews, for a market made of some of the items. */
export interface Selection {
  half: number;
  items: readonly number[];
}

/**
 * A tally uses a review's item only for its values of the categorical features that always apply. Letting one item
 * stand in for all that have the same values keeps it to thousands of entries, where it would have one for each review.
 */
function representatives({ definition, cells, ids }: Plan): (item: number, position: number) => number {
  const kinds = cells.flatMap(([name, column]) =>
    column.type === "categorical" && definition.features[name].always ? [column] : [],
  );
  const byValues = new Map<string, number>();
  const byItem = new Int32Array(ids.length).fill(NO_ITEM);
  return (item, position) => {
    if (byItem[item] === NO_ITEM) {
      const values = kinds.map(({ starts, codes }) => codes.subarray(starts[item], starts[item + 1]).join()).join(";");
      byItem[item] = byValues.get(values) ?? position;
      byValues.set(values, byItem[item]);
    }
    return byItem[item];
  };
}

/** Gathers the mined parts, in any order and with any repeats. */
export class MinedReviews {
  readonly #plan: Plan;
  readonly #reviews: PlannedReviews;
  readonly #needs: SpokenNeed[];
  readonly #opinions: string[];
  readonly #parts: OpenPart[] = [];

  constructor(plan: Plan, reviews: PlannedReviews) {
    this.#plan = plan;
    this.#reviews = reviews;
    this.#needs = needsOf(plan.spec);
    this.#opinions = opinionNames(plan.spec);
  }

  async gather(minedParts: AsyncIterable<MinedPart> | Iterable<MinedPart>): Promise<this> {
    for await (const { mentions, vectors } of minedParts) {
      const { header, sections } = openMined(mentions);
      const fetch = async () => openVectors(typeof vectors === "function" ? await vectors() : vectors);
      this.#parts[header.number] = { first: header.first, examples: header.examples, vectors: fetch, ...sections };
    }
    const found = this.#parts.filter(Boolean).length;
    if (found !== this.#reviews.parts || this.#parts.length !== found) {
      throw new CorruptDataError(`The market has ${this.#reviews.parts} parts of reviews, but ${found} were mined.`);
    }
    return this;
  }

  /** Counts the reviews that say nothing, and returns the number of distinct reviews. */
  noteOutcomes(findings: Findings): number {
    const { perReview } = this.#reviews;
    const counts = OUTCOMES.map(() => 0);
    for (const { first, outcomes } of this.#parts) {
      for (let at = 0; at < outcomes.length; at++) if (perReview.flags[first + at] & CUSTOMER) counts[outcomes[at]]++;
    }
    for (const [at, outcome] of OUTCOMES.entries()) {
      const examples = this.#parts.flatMap((part) => part.examples[outcome] ?? []);
      if (outcome !== "read") findings.add(outcome, counts[at], examples);
    }
    return counts.reduce((sum, count) => sum + count);
  }

  /** A review without words has no language, and one whose language can't be told is "und". */
  languages(): MarketReport["languages"] {
    const { flags } = this.#reviews.perReview;
    const counts = new Map<number, number>();
    for (const { first, outcomes, languages } of this.#parts) {
      for (let at = 0; at < outcomes.length; at++) {
        if (!(flags[first + at] & CUSTOMER) || outcomes[at] === OUTCOMES.indexOf("empty-reviews")) continue;
        counts.set(languages[at], (counts.get(languages[at]) ?? 0) + 1);
      }
    }
    return [...counts]
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .map(([packed, reviews]) => ({ language: unpackLanguage(packed) ?? "und", reviews, read: true }));
  }

  read(selection?: Selection): Reading {
    const { perReview } = this.#reviews;
    const count = (selection?.items ?? this.#plan.ids).length;
    const zeros = () => new Uint32Array(count);
    const opinions = new Map(this.#opinions.map((name) => [name, { mentions: zeros(), positive: zeros() }]));
    const countsByNeed = this.#needs.map(({ feature }) => opinions.get(feature));
    const positions = selection && new Int32Array(this.#plan.ids.length).fill(NO_ITEM);
    if (positions) for (const [position, item] of selection.items.entries()) positions[item] = position;
    const tally = new SegmentTally(this.#plan.definition);
    const customers = new NeedSets();
    const reviewCounts = zeros();
    const representative = representatives(this.#plan);

    for (const { first, starts, needs, signs, outcomes } of this.#parts) {
      for (let at = 0; at < outcomes.length; at++) {
        const flags = perReview.flags[first + at];
        if (selection && (flags & SECOND_HALF) !== selection.half) continue;
        const item = positions ? (positions[perReview.items[first + at]] ?? NO_ITEM) : perReview.items[first + at];
        if (item !== NO_ITEM) reviewCounts[item]++;
        for (let mention = starts[at]; mention < starts[at + 1]; mention++) {
          const counts = countsByNeed[needs[mention]];
          // A plain fact makes a need, and moves no score.
          if (!counts || item === NO_ITEM || signs[mention] === 0) continue;
          counts.mentions[item]++;
          if (signs[mention] > 0) counts.positive[item]++;
        }
        if (!(flags & CUSTOMER)) continue;
        const row = item === NO_ITEM ? item : representative(perReview.items[first + at], item);
        customers.add(row, needs, starts[at], starts[at + 1]);
      }
    }
    for (const { row, needs, reviews } of customers.sets()) {
      tally.add(
        needs.map((need) => this.#needs[need]),
        row,
        reviews,
      );
    }
    return { tally, opinions, reviewCounts };
  }

  words(): ReviewWords {
    return new ReviewWords(this.#parts, this.#reviews.perReview.items, this.#plan.ids.length);
  }

  /** The files of the reviews' history, with their themes. Those of `earlier` keep their identity. */
  async *history(earlier?: readonly FoundTheme[]): AsyncGenerator<HistoryFile> {
    const found = findThemes(await sampleWordings(this.#reviews, this.#parts, this.#needs), earlier);
    const themes = found.themes.map(({ centre, ...theme }) => theme);
    yield ["themes", packThemes(found.themes, READER_ID)];
    yield* writeRemarks(this.#reviews, this.#parts, found);
    yield* this.opinionFiles(themes);
  }

  /** Without `themes`, these files are a whole history that has no remarks. */
  opinionFiles(themes?: StoredTheme[]): Iterable<HistoryFile> {
    return writeHistory(this.#plan.spec, this.#reviews, this.#parts, themes);
  }
}
