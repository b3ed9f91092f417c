import { counted, whole } from "../../core/wording.ts";
import type { Table } from "../tables/index.ts";
import { MAX_EXAMPLES } from "./limits.ts";
import { type Example, FINDING_CODES, type Finding, type FindingCode, type MarketReport } from "./report.ts";
import { shorten } from "./wording.ts";

/** What is counted, in the singular and the plural, and what became of it. */
const WORDING: Record<FindingCode, [one: string, many: string, outcome: string]> = {
  "shrunk-files": [
    "file has",
    "files have",
    "fewer rows than in the version that this replaced: check for a copy cut short",
  ],
  "skipped-rows": ["row holds", "rows hold", "no record (a title, a total or nothing): skipped"],
  "items-without-id": ["item has", "items have", "no id: left out"],
  "duplicate-items": ["row repeats", "rows repeat", "an item: counted once"],
  "shared-ids": ["item has", "items have", "the id or name of an earlier one: told apart by another column"],
  "differing-cells": ["row disagrees", "rows disagree", "with another about the same item: one value was kept"],
  "zero-prices": [
    "price is",
    "prices are",
    "0: taken as missing. If such items are free, give the feature `zero: free`",
  ],
  "items-without-reviews": ["item has", "items have", "no reviews"],
  variants: ["item is", "items are", "one product with others, by shared reviews or by name: variants are not rivals"],
  "reviews-without-item": ["review names", "reviews name", "no known item: used only for what customers ask for"],
  "loosely-joined-reviews": [
    "review names",
    "reviews name",
    "its item by name, or by another spelling of the id: joined",
  ],
  "broken-rows": [
    "row has",
    "rows have",
    "a long text where its item belongs, as when a line break splits a review: left out",
  ],
  "rounded-ids": [
    "review has",
    "reviews have",
    "an item id that a spreadsheet rounded: export it again, with ids as text",
  ],
  "duplicate-reviews": ["row repeats", "rows repeat", "a review of the same item: counted once"],
  "replaced-reviews": ["review comes", "reviews come", "again with new text or stars: the later copy counts"],
  "shared-reviews": ["row repeats", "rows repeat", "another item's review: an opinion of each, but one customer"],
  "empty-reviews": ["review has", "reviews have", "no text"],
  "old-reviews": ["review is", "reviews are", "older than `since`: left out"],
  "stray-ratings": ["rating is", "ratings are", "not on the scale of the others: the review is kept, without stars"],
  "rescaled-ratings": ["rating is", "ratings are", "on another scale than the market's: converted"],
  "unreadable-dates": ["date", "dates", "could not be read: the review is kept, without a date"],
  "rounded-dates": ["date is", "dates are", "known only to the nearest week, month or year"],
  "dates-in-doubt": [
    "date is",
    "dates are",
    "left out, as day and month cannot be told apart: set `reviews.dateOrder`",
  ],
  "undated-reviews": ["review has", "reviews have", "no date to compare with `since`: kept"],
  "reviews-without-mentions": ["review mentions", "reviews mention", "no feature"],
  "unreadable-values": ["cell holds", "cells hold", "something that its column cannot take: treated as empty"],
  "impossible-places": ["coordinate is", "coordinates are", "not on Earth: the item has no location"],
  "estimated-values": [
    "value is",
    "values are",
    "estimated, for an empty cell, a level such as $$ or an opinion never given",
  ],
  "unneeded-features": ["feature is", "features are", "needed by no customer: no effect on any score"],
  "unmet-needs": ["need is", "needs are", "met by no item"],
  "empty-columns": ["column is", "columns are", "empty or absent: not used"],
  "rare-segments": ["segment has", "segments have", "fewer customers than `minCustomers`: answers are approximate"],
};

export type StoredFindings = Omit<Finding, "message">[];

/** Counts all that is left out, merged or estimated, and keeps the first few examples of each kind. */
export class Findings {
  readonly #found: Map<FindingCode, StoredFindings[number]>;

  constructor(stored: StoredFindings = []) {
    this.#found = new Map(stored.map((finding) => [finding.code, finding]));
  }

  add(code: FindingCode, count: number, examples: Iterable<Example>): void {
    if (count === 0) return;
    const finding = this.#found.get(code) ?? { code, count: 0, examples: [] };
    this.#found.set(code, finding);
    finding.count += count;
    for (const example of examples) {
      if (finding.examples.length === MAX_EXAMPLES) break;
      finding.examples.push({ ...example, text: shorten(example.text) });
    }
  }

  merge(stored: StoredFindings): void {
    for (const { code, count, examples } of stored) this.add(code, count, examples);
  }

  note(code: FindingCode, example: Example): void {
    this.add(code, 1, [example]);
  }

  /** Corrects a count, as when some of the rows that were noted turn out to be repeats. */
  recount(code: FindingCode, count: number): void {
    const finding = this.#found.get(code);
    if (finding && count > 0) finding.count = count;
    else this.#found.delete(code);
  }

  noteSkippedRows(table: Table): void {
    for (const { count, examples } of table.skipped()) {
      const placed = examples.map(({ row, text }) => ({ file: table.file, row, text }));
      this.add("skipped-rows", count, placed);
    }
  }

  toJSON(): StoredFindings {
    return FINDING_CODES.flatMap((code) => this.#found.get(code) ?? []);
  }

  list(): Finding[] {
    return this.toJSON().map(({ code, count, examples }) => {
      const [one, many, outcome] = WORDING[code];
      return { code, count, message: `${counted(count, one, many)} ${outcome}.`, examples };
    });
  }
}

/** The finding, if there is one, that files have lost rows from one version to the next. */
export function shrunkFiles(before: MarketReport, after: MarketReport): Finding[] {
  const findings = new Findings();
  for (const { file, role, rows } of before.files) {
    const left = after.files.find((other) => other.file === file && other.role === role)?.rows ?? 0;
    if (left < rows) findings.note("shrunk-files", { file, text: `${counted(left, "row")}, down from ${whole(rows)}` });
  }
  return findings.list();
}
