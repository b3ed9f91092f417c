/* Which tables hold a market's items and which its reviews, and how they fit together. */

import { InputError } from "../../core/errors.ts";
import { counted, percent, quoted } from "../../core/wording.ts";
import { PARENT } from "../tables/index.ts";
import { asCatalogue, draftCatalogue, findJoin, type Items, type Join, keysIn, landmarks } from "./catalogue.ts";
import type { Sample } from "./pile.ts";
import { profileColumn } from "./profile.ts";
import { hasWriting, itemOptions, type ReviewLayout, readReviews } from "./review-columns.ts";
import { assignRoles } from "./roles/assign.ts";
import { type Settings, SURE } from "./roles/questions.ts";
import { playing } from "./roles/roles.ts";
import type { Question } from "./schema.ts";

export interface Sources {
  items: Items;
  reviews: ReviewLayout[];
  notes: string[];
  questions: Question[];
}

const promiseOf = (sample: Sample): number => landmarks(sample).filter(Boolean).length + Number(sample.rows > 1);

/** One row for each item, with the columns that are its own. */
function itemsIn({ keys, own, chosen, ...sample }: ReviewLayout): Items {
  const firstRows = new Map(keys.map((key, row) => [key, sample.drawn[row]] as const).reverse());
  const drawn = [...firstRows].flatMap(([key, row]) => (key ? row : [])).reverse();
  const scored = [...chosen.item, ...own].map(({ at, chances, role }) => ({
    ...profileColumn(sample.table, at, drawn),
    chances,
    role,
  }));
  const columns = assignRoles(scored, false);
  // A name that several items share, as an airline's lounges do, is their brand's.
  for (const column of playing(columns, "name")) if (column.distinct < drawn.length / 2) column.role = "brand";
  return { ...sample, tables: [], rows: drawn.length, drawn, columns, id: columns.slice(0, chosen.item.length) };
}

function fromReviewsAlone(samples: readonly Sample[], set: Settings): Sources {
  const reviews = samples.map((sample) => readReviews(sample, { set, byName: samples.length > 1 }));
  const unnamed = reviews.flatMap(({ tables, chosen }) => (chosen.item.length > 0 ? [] : tables));
  const what = unnamed.length === 1 ? `${unnamed[0].file} is` : `each of ${counted(unnamed.length, "file")} is`;
  const note = `No column says which item a review is of, so ${what} one item, named after it.`;
  return { items: itemsIn(reviews[0]), reviews, notes: unnamed.length > 0 ? [note] : [], questions: [] };
}

/** `{"title": "June", "reviews": [...]}` is no item if the reviews in it name several of their own. */
function isMereWrapper({ rows, tables }: Sample, reviews: Sample): boolean {
  const [{ columns, chance }] = itemOptions({
    ...reviews,
    columns: reviews.columns.filter(({ name }) => !name.startsWith(PARENT)),
  });
  return rows <= tables.length && chance >= SURE && columns[0]?.distinct > rows;
}

function noJoin(items: Sample, reviews: Sample): InputError {
  const [key] = keysIn(items);
  const like = `such as ${quoted(key.counts[0][0])} in ${quoted(key.name)}`;
  const reason = `no column holds the ids or names of the items in ${items.table.file}, ${like}.`;
  return new InputError(`${reason} Check that the files belong together, or give the reviews alone.`, {
    file: reviews.table.file,
  });
}

export async function findSources(samples: readonly Sample[], set: Settings): Promise<Sources> {
  const likely = samples.filter((sample) => hasWriting(readReviews(sample, { set, item: [] })));
  const others = samples
    .filter((sample) => !likely.includes(sample))
    .map(asCatalogue)
    .sort((a, b) => promiseOf(b) - promiseOf(a));
  if (likely.length === 0) {
    const questions = readReviews(samples[0], { set, item: [] }).questions.filter(({ key }) => key === "reviews.text");
    return { items: await draftCatalogue(others[0], others), reviews: [], notes: [], questions };
  }
  const joins: (Join & { main: Sample })[] = [];
  for (const main of others) {
    const join = await findJoin(main, likely[0]);
    if (join && !isMereWrapper(main, likely[0])) joins.push({ ...join, main, score: join.score + promiseOf(main) / 4 });
  }
  const [found] = joins.sort((a, b) => b.score - a.score);
  // Beside a file that is a catalogue, reviews that match none of it are more likely a slip than a market.
  const meant = others.find(
    (one) => one.rows > 1 && landmarks(one)[0] && !one.table.source.sheet && !one.table.source.member,
  );
  if (!found && meant && !("reviews.item" in set)) throw noJoin(meant, likely[0]);
  if (!found) return fromReviewsAlone(likely, set);

  const items = await draftCatalogue(found.main, others, found.key);
  const sources: Sources = { items, reviews: [], notes: [], questions: [] };
  for (const sample of likely) {
    const { file } = sample.table;
    const join =
      sample === likely[0]
        ? found
        : await findJoin(items, sample, [items.id[0], ...playing(items.columns, "name", "url")]);
    if (!join) continue;
    const layout = readReviews(sample, { set, item: join.item });
    // Reviews that lie inside their item's record can read all of its id, and so are never a namesake's.
    const [link] = layout.chosen.item;
    if (link?.name === PARENT + items.id[0].name)
      layout.chosen.item = items.id.map(({ name }) => ({ ...link, name: PARENT + name }));
    sources.reviews.push(layout);
    if (join.share < 0.8)
      sources.notes.push(
        `Only ${percent(join.share)} of the reviews in ${file} find their item. Check that the files belong together.`,
      );
  }
  return sources;
}
