import { counted, listed, quoted } from "../../core/wording.ts";
import { PARENT } from "../tables/index.ts";
import {
  type DraftedItems,
  draftCatalogue,
  isCatalogue,
  mainCatalogue,
  noJoin,
  reviewedCatalogue,
  weakJoinNote,
} from "./catalogue.ts";
import type { Choice } from "./choice.ts";
import { says } from "./headings.ts";
import { findItemColumn } from "./item-column.ts";
import { findName, labelRoles } from "./item-roles.ts";
import { findJoin } from "./join.ts";
import type { Pile } from "./pile.ts";
import { type ReviewLayout, readLayout } from "./review-files.ts";
import { type Sample, sampleOf } from "./sample.ts";
import { REVIEWS_FROM, reviewsScore } from "./writing.ts";

/** Where a market's items and reviews come from. */
export interface Sources {
  items: DraftedItems;
  /** The samples that hold the items. Empty where the reviews name them. */
  catalogues: Sample[];
  reviews: ReviewLayout[];
  notes: string[];
}

/** A catalogue with a "comments" column scores little more than this. */
const SURELY_REVIEWS = REVIEWS_FROM + 2;

/** One row for each item, with the columns that are its own. */
function itemsIn({ sample, keys, own, roles }: ReviewLayout): Sample {
  const firstRows = new Map<string, number>();
  for (const [at, key] of keys.entries()) if (key && !firstRows.has(key)) firstRows.set(key, at);
  const drawn = [...firstRows.values()].map((at) => sample.drawn[at]);
  const items = sampleOf(sample, drawn, drawn.length);
  const { item, ...ofReview } = roles;
  const taken = Object.values(ofReview).flatMap((choice) => choice?.columns ?? []);
  const kept = [...own, ...(item?.columns ?? [])].filter((column) => !taken.includes(column));
  return { ...items, columns: items.columns.filter(({ at }) => kept.some((column) => column.at === at)) };
}

function fromReviewsAlone(samples: readonly Sample[]): Sources {
  const isOnly = samples.length === 1;
  const guessed = samples.map((sample) => findItemColumn(sample, !isOnly));
  // An API may name the item on the first page alone, and the other pages go by their files.
  const isOfOnePage = ({ columns: [{ name, counts }] }: Choice) => name.startsWith(PARENT) && counts.length === 1;
  const columns = guessed.map((found) => (isOnly || (found?.isSure && !isOfOnePage(found.item)) ? found : undefined));
  const reviews = samples.map((sample, at) => readLayout(sample, columns[at]?.item));
  const sample = itemsIn(reviews[0]);
  const [main] = columns;
  const names = sample.columns.find(({ at }) => at === main?.name?.at);
  const isItsId = main?.item.columns.every((column) => column === main.name);
  const roles = { ...labelRoles(sample.columns, names), ...(isItsId && { name: undefined }) };

  const notes = samples.flatMap(({ tables }, at) => {
    const found = columns[at];
    if (found?.isSure) return [];
    if (found)
      return [
        `Items are told apart by ${quoted(found.item.columns[0].name)}. If that names no items, change \`reviews.item\` or remove it.`,
      ];
    const what = tables.length === 1 ? `${tables[0].file} is` : `each of ${counted(tables.length, "file")} is`;
    return [
      `No column says which item a review is of, so ${what} one item, named after it. If one does, set \`reviews.item\`.`,
    ];
  });
  return { items: { sample, roles, settings: {}, guesses: [], names }, catalogues: [], reviews, notes };
}

/** Reviews that lie inside their item's record can read all of its id, and so are never a namesake's. */
function byWholeId(item: Choice | undefined, id: Choice | undefined): Choice | undefined {
  const [first, ...rest] = id?.columns ?? [];
  if (!item || item.columns[0].name !== PARENT + first?.name) return item;
  const [link] = item.columns;
  return { ...item, columns: [link, ...rest.map(({ name }) => ({ ...link, name: PARENT + name }))] };
}

/** `{"title": "June", "reviews": [...]}` is no item if the reviews in it name several of their own. */
function isMereWrapper({ rows, tables }: Sample, reviews: Sample): boolean {
  if (rows > tables.length) return false;
  const columns = reviews.columns.filter(({ name }) => !name.startsWith(PARENT));
  const [item] = findItemColumn({ ...reviews, columns }, false)?.item.columns ?? [];
  return item !== undefined && says(item.name, "entity") && item.counts.length > rows;
}

/** Tells the tables' roles from their content, and finds how they fit together. */
export async function findSources({ reviews: likely, others }: Pile): Promise<Sources> {
  if (likely.length === 0) {
    const items = await draftCatalogue(mainCatalogue(others), others);
    return { items, catalogues: items.used, reviews: [], notes: [] };
  }
  const doubtful = likely
    .slice(1)
    .filter((sample) => reviewsScore(sample) < SURELY_REVIEWS && findName(sample.columns));
  const found = await reviewedCatalogue([...others, ...doubtful], likely[0]);
  if (!found) {
    // Beside a file that is a catalogue, reviews that match none of it are more likely a slip than a market.
    const meant = others.find(
      (sample) => isCatalogue(sample) && !sample.table.source.sheet && !sample.table.source.member,
    );
    if (meant) throw noJoin(meant, likely[0]);
    return fromReviewsAlone(likely);
  }

  if (isMereWrapper(found.main, likely[0])) return fromReviewsAlone(likely);

  const items = await draftCatalogue(found.main, others, found.join.key);
  const { id, name, url } = items.roles;
  const keys = [id, name, url].flatMap((choice) => choice?.columns[0] ?? []);
  const sources: Sources = { items, catalogues: items.used, reviews: [], notes: [] };
  const strays: string[] = [];
  for (const sample of likely.filter((one) => one !== found.main)) {
    const join =
      sample === likely[0] && items.used.length === 1 ? found.join : await findJoin(items.sample, sample, keys);
    if (!join) strays.push(sample.table.file);
    else {
      sources.reviews.push(readLayout(sample, items.used.length === 1 ? byWholeId(join.item, id) : join.item));
      sources.notes.push(...weakJoinNote(join, sample));
    }
  }
  if (sources.reviews.length === 0) throw noJoin(items.sample, likely[0]);
  if (strays.length > 0)
    sources.notes.push(`The reviews in ${listed(strays)} name none of the items, and are left out.`);
  return sources;
}
