/* How often a draft is right, asks, or is silently wrong: on layouts that trained nothing, and on real exports. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { listOf } from "../../lib/core/list-of.ts";
import { percent } from "../../lib/core/wording.ts";
import { keysOf, openTables, sampleLayouts } from "../../lib/markets/draft/pile.ts";
import { IDENTITY, type Role, WRITING } from "../../lib/markets/draft/roles/roles.ts";
import { readMeasure } from "../../lib/markets/draft/roles/scorer.ts";
import { findSources } from "../../lib/markets/draft/sources.ts";
import { tableFiles } from "../../lib/markets/market-file/local-files.ts";
import { fileSource, memorySource, type TableSource } from "../../lib/markets/tables/index.ts";
import {
  holdsReviews,
  isHeldOut,
  LAYOUTS,
  type Layout,
  lotOf,
  MEASURES,
  makeTable,
} from "../training/drafts/corpus.ts";

const ASPECTS = ["item", "text", "rating", "date"] as const;

/** The columns of each aspect, in order of name and joined by `+`. */
type Reading = Record<(typeof ASPECTS)[number], string>;
/** For each aspect, the readings that are right. */
type Truth = Record<keyof Reading, string[]>;

export interface Outcome {
  name: string;
  asked: string[];
  /** The aspects that are wrong though nothing was asked about them. */
  wrong: string[];
}

const joined = (...names: (string | string[] | undefined)[]): string => names.flatMap(listOf).sort().join("+");

async function judge(name: string, files: TableSource[], truth: Truth): Promise<Outcome> {
  const { reviews, items, questions } = await findSources(await sampleLayouts((await openTables(files)).tables), {});
  const { item, text, liked, disliked, title, rating, date } = keysOf(reviews[0]?.chosen ?? {});
  // A title is read with the text, so either may be taken for the other.
  const writing = [joined(text, liked, disliked), joined(text, liked, disliked, title)];
  const reading: Reading = {
    item: reviews.length > 0 ? (listOf(item)[0] ?? "") : items.id[0].name,
    text: writing.find((one) => truth.text.includes(one)) ?? writing[0],
    rating: joined(rating),
    date: joined(date),
  };
  const asked = [...questions, ...reviews.flatMap((layout) => layout.questions)].map(({ key }) =>
    key.replace("reviews.", "").replace(/.*liked/, "text"),
  );
  const wrong = ASPECTS.filter((aspect) => !truth[aspect].includes(reading[aspect]) && !asked.includes(aspect));
  return { name, asked, wrong: wrong.map((aspect) => `${aspect}: ${reading[aspect] || "none"}`) };
}

export function truthOf(layout: Layout, items: number): Truth {
  const headed = (...roles: Role[]) =>
    layout.columns.flatMap(({ heading, role }) => (roles.includes(role) ? heading : []));
  if (!holdsReviews(layout)) return { item: headed(...IDENTITY), text: [""], rating: [""], date: [""] };
  const [age] = headed("asOf").length > 0 ? headed("age") : [];
  const date = headed("date")[0] ?? (joined(headed("year", "month", "day")) || age) ?? "";
  const written = layout.columns.flatMap(({ heading, kind }) => (kind === "same" ? heading : []));
  return {
    // With one item, its column changes nothing.
    item: [...headed(...IDENTITY), ...(items === 1 ? ["", ...headed("brand", "owner")] : [])],
    text: [joined(headed(...WRITING)), joined(headed(...WRITING, "title")), ...written],
    rating: [headed("rating")[0] ?? headed("recommends")[0] ?? ""],
    date: [date],
  };
}

/** The layouts of the held-out sources, less the tables of users and orders, which have no items. */
export const HELD_OUT: Layout[] = LAYOUTS.filter(
  (layout) => isHeldOut(layout.source) && (holdsReviews(layout) || layout.columns.some(({ role }) => role === "name")),
);

/** Drafts `draws` made-up files in each layout. */
export async function judgeLayouts(layouts: readonly Layout[], draws: number): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const layout of layouts) {
    for (let draw = 0; draw < draws; draw++) {
      const { csv, items } = makeTable(layout, lotOf(JSON.stringify(layout)) + 65_536 * draw);
      outcomes.push(await judge(layout.source, [memorySource("export.csv", csv)], truthOf(layout, items)));
    }
  }
  return outcomes;
}

/** The right item, text, rating and date of each real export, model-labelled. `|` parts answers that are both right. */
const EXPORTS: Record<string, string[]> = {
  "exports/apify-google-maps.csv": ["placeId|title|cid|fid|url", "text", "stars", "publishedAtDate"],
  "exports/booking-prices.csv.gz": ["Hotel Name|Hotel URL", "", "", ""],
  "exports/booking-reviews.csv.gz": ["Hotel_Name", "Negative_Review+Positive_Review", "Reviewer_Score", "Review_Date"],
  "exports/druglib.tsv.gz": ["urlDrugName", "benefitsReview+commentsReview+sideEffectsReview", "rating", ""],
  "exports/g2-reviews.csv": ["productName|productSlug", "cons+problemsSolved+pros", "overallRating", "submittedAt"],
  "exports/google-maps-salons.csv.gz": ["company", "review_text", "rating", "review_date"],
  "exports/google-play-banks.csv.gz": ["bank", "review", "rating", "date"],
  "exports/insurers-fr.csv.gz": ["assureur", "avis", "note", "date_publication"],
  "exports/kununu.csv.gz": ["company_name_short", "review", "", ""],
  "exports/phones": ["asin", "body", "rating", ""],
  "exports/skytrax-lounges.csv.gz": ["airline_name|link", "content", "overall_rating", "date"],
  "exports/tokopedia.csv.gz": ["Product Name", "Customer Review", "Customer Rating", ""],
  "exports/tripadvisor-barcelona.csv.gz": ["name", "", "", ""],
  "markets/albany": ["listing_id", "comments", "", "date"],
  "markets/cameras": ["product", "text", "stars", "date"],
  "markets/foods": ["NDB_No", "", "", ""],
  "markets/hyderabad": ["Name", "Review", "Rating", "Time"],
  "markets/vermont/places.csv": ["id", "", "", ""],
};

function report(title: string, outcomes: readonly Outcome[]): void {
  const share = (test: (outcome: Outcome) => boolean) => {
    const count = outcomes.filter(test).length;
    return `${count} (${percent(count / (outcomes.length || 1))})`;
  };
  console.log(`${title}: ${outcomes.length} drafts`);
  console.log(`  silently wrong: ${share(({ wrong }) => wrong.length > 0)}`);
  console.log(
    `  no question: ${share(({ asked }) => asked.length === 0)}; more than one: ${share(({ asked }) => asked.length > 1)}`,
  );
}

export async function evaluate(dataFolder: string, [part]: string[]): Promise<void> {
  const real: Outcome[] = [];
  for (const [path, answers] of Object.entries(EXPORTS).filter(([path]) => existsSync(join(dataFolder, path)))) {
    const files = (await tableFiles([join(dataFolder, path)])).map((file) => fileSource(file));
    const [item, text, rating, date] = answers.map((answer) => answer.split("|"));
    real.push(await judge(path, files, { item, text, rating, date }));
  }
  for (const { name, asked, wrong } of real)
    console.log(`${name}: ${[...asked.map((key) => `asks ${key}`), ...wrong].join("; ") || "right"}`);
  report("Real exports", real);
  if (part === "exports") return;

  report(`${HELD_OUT.length} held-out layouts of ${LAYOUTS.length}`, await judgeLayouts(HELD_OUT, 4));
  const verdicts = { right: 0, unknown: 0, reversed: 0, unfounded: 0 };
  for (const { heading, better } of MEASURES.filter(({ heading }) => isHeldOut(heading))) {
    const read = (await readMeasure(heading)).better;
    verdicts[
      read === better ? "right" : read === "unknown" ? "unknown" : better === "unknown" ? "unfounded" : "reversed"
    ]++;
  }
  console.log("Directions of held-out headings:", verdicts);
}
