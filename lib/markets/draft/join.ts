import { percent } from "../../core/wording.ts";
import { looseId } from "../indexing/item-ids.ts";
import { columnKey } from "../tables/index.ts";
import { bonus, type Choice, choose } from "./choice.ts";
import { says, wordsOf } from "./headings.ts";
import { keyScore } from "./item-roles.ts";
import { type ColumnProfile, shareOf } from "./profile.ts";
import type { Sample } from "./sample.ts";

export interface Join {
  /** The catalogue's column. */
  key: ColumnProfile;
  /** Absent where the files are named after their items. */
  item?: Choice;
  /** The share of the sampled reviews that find their item. */
  share: number;
  score: number;
}

const KEYS_TRIED = 6;
const LEAST_SHARE = 0.02;
const LEAST_SCORE = 0.9;

/** Small whole numbers match by chance (a rating of 4, an item numbered 4), so headings count as well. */
export function headingFit(item: ColumnProfile, keyName = "", itemsFile = ""): number {
  const isChance = item.kind === "number" && (says(item.name, "reviewId") || says(item.name, "reviewRating"));
  if (isChance || says(item.name, "person") || says(item.name, "rowNumber")) return -0.9;
  const [first = ""] = wordsOf(item.name);
  const named = columnKey(item.name) === columnKey(keyName) || says(item.name, "entity");
  if (named || (first.length > 2 && itemsFile.toLowerCase().includes(first))) return 0.5;
  return item.kind === "number" && !says(item.name, "id") ? -0.5 : bonus(item, "id", 0.25);
}

export const joinCandidates = ({ columns }: Sample): ColumnProfile[] =>
  columns.filter((column) => column.filled > 0 && column.meanLength <= 300 && !column.nameless);

export const joinedBy = (item: ColumnProfile, share: number): Choice =>
  choose(item, `${percent(share)} of the sampled reviews find their item by it.`) as Choice;

/** The pair of columns by which the most reviews find an item, tried against every row of the catalogue. */
export async function findJoin(items: Sample, reviews: Sample, keys?: ColumnProfile[]): Promise<Join | undefined> {
  const files = reviews.drawn.map(({ origin }) => reviews.tables[origin].name);
  const candidates = [...joinCandidates(reviews), undefined].map((item) => ({
    item,
    cells: (item?.cells ?? files).map(looseId),
  }));
  const wanted = new Set(candidates.flatMap(({ cells }) => cells.filter(Boolean)));
  const likely = items.columns.filter((column) => keyScore(column) > 0).sort((a, b) => keyScore(b) - keyScore(a));
  const tried = (keys ?? likely.slice(0, KEYS_TRIED)).map((key) => ({ key, found: new Set<string>() }));
  for await (const rows of items.table.batches()) {
    for (const { cells } of rows) {
      for (const { key, found } of tried) {
        const id = looseId(cells[key.at]);
        if (wanted.has(id)) found.add(id);
      }
    }
  }
  const joins = tried.flatMap(({ key, found }) =>
    candidates.map(({ item, cells }): Join => {
      const share = shareOf(cells, (cell) => found.has(cell));
      const spread = new Set(cells.filter((cell) => found.has(cell))).size / Math.min(items.rows, reviews.sampled);
      const fit = item ? headingFit(item, key.name, items.table.file) : -0.1;
      return { key, item: item && joinedBy(item, share), share, score: share + spread / 2 + fit + keyScore(key) / 10 };
    }),
  );
  return joins
    .filter(({ share, score }) => share >= LEAST_SHARE && score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score)[0];
}
