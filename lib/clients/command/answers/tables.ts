import { counted, percent, sampledPercent, stars, whole } from "../../../core/wording.ts";
import type { AppliedScope, Competitor, Competitors } from "../../../markets/engine/schemas/answers.ts";
import type { Item, Value } from "../../../markets/engine/schemas/items.ts";
import { type TextColumn, table } from "../terminal.ts";

type Marked = Pick<Item, "estimates">;
type Named = Pick<Item, "name"> & Marked;

export const NAME_WIDTH = 44;

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");
export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

/** A name inside a sentence stays on its line. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ");

export const valueText = ({ text, estimate }: Value): string => (estimate ? `~${text}` : text);
export const ESTIMATE_KEY = "~ marks an estimate: the cell is empty, or no review mentions it.";

export const shareColumn = <Row>(title: string, of: (row: Row) => number | undefined): TextColumn<Row> => ({
  title,
  cell: (row) => (of(row) === undefined ? "" : percent(of(row) as number)),
  align: "right",
});

export const RANK: TextColumn<unknown> = { title: "#", cell: (_, index) => index + 1, align: "right" };
const ID: TextColumn<Pick<Item, "id">> = { title: "Id", cell: ({ id }) => id };
export const REVIEWS: TextColumn<Item> = { title: "Reviews", cell: ({ reviews }) => whole(reviews), align: "right" };
export const nameColumn = (title: string): TextColumn<Named> => ({
  title,
  cell: ({ name }) => name,
  width: NAME_WIDTH,
});

/** Absent where ids would only repeat the names beside them. */
export const idColumn = (items: readonly Pick<Item, "id" | "name">[]): TextColumn<Pick<Item, "id">>[] =>
  items.some(({ id, name }) => id !== name || name.length > NAME_WIDTH) ? [ID] : [];

/** Present only where some row has an estimate. */
export function estimatesColumn<Row extends Marked>(items: readonly Row[]): TextColumn<Row>[] {
  const cell = ({ estimates }: Marked) => (estimates.length > 2 ? `${estimates.length} values` : estimates.join(", "));
  return items.some(({ estimates }) => estimates.length > 0) ? [{ title: "Estimated", cell }] : [];
}

/** Keeps the columns in which some row has something. */
export const filled = <Row>(rows: readonly Row[], columns: TextColumn<Row>[]): TextColumn<Row>[] =>
  columns.filter(({ cell }) => rows.some((row, at) => cell(row, at)));

export const BRAND: TextColumn<Pick<Item, "brand">> = { title: "Brand", cell: ({ brand }) => brand, width: 20 };
export const STARS: TextColumn<Item> = {
  title: "Stars",
  cell: ({ rating, ratingOutOf }) => (rating === undefined ? "" : stars(rating, ratingOutOf ?? 5)),
  align: "right",
};
/** No two things are known to be wholly alike. */
export const ALIKE: TextColumn<Pick<Competitor, "alike">> = {
  title: "Alike",
  cell: ({ alike }) => (alike === undefined ? "" : sampledPercent(alike)),
  align: "right",
};
/** Estimates are the market's usual values, so two items with many of them only look alike. */
export const HEAD_TO_HEAD: TextColumn<Pick<Competitor, "headToHead" | "estimates">> = {
  title: "Head to head",
  cell: ({ headToHead, estimates }) =>
    headToHead === undefined ? "" : estimates.length > 0 ? `~${sampledPercent(headToHead)}` : percent(headToHead),
  align: "right",
};

/** A catalogue has no reviews, and a column of noughts says nothing. */
export const reviewsColumns = (items: readonly Item[]): TextColumn<Item>[] =>
  items.some(({ reviews }) => reviews > 0) ? filled(items, [REVIEWS, STARS]) : [];

export const reachLine = ({ reach }: Pick<Item, "reach">, more = ""): string | false =>
  reach !== undefined && `It can serve ${percent(reach)} of customers${more}.`;

export function itemTable(items: readonly Item[]): string {
  const reach = shareColumn<Item>("Reach", (item) => item.reach);
  return table(items, [
    ID,
    { ...nameColumn("Name"), width: 70 },
    ...filled<Item>(items, [BRAND]),
    ...reviewsColumns(items),
    ...filled(items, [reach]),
    ...estimatesColumn(items),
  ]);
}

function variantsColumn(competitors: readonly Competitor[]): TextColumn<Competitor>[] {
  const ranks = new Map(competitors.map(({ id }, at) => [id, `#${at + 1}`]));
  const cell = ({ variantOf }: Competitor) => variantOf && ranks.get(variantOf);
  return competitors.some(cell) ? [{ title: "Variant of", cell }] : [];
}

/** Each rival's reasons stand on a line of their own, under its row. */
function closestTable(competitors: readonly Competitor[], more: TextColumn<Competitor>[]): string {
  const [header, ...rows] = table<Competitor>(competitors, [
    RANK,
    { ...nameColumn("Rival"), width: 60 },
    ...filled<Competitor>(competitors, [BRAND]),
    ALIKE,
    ...reviewsColumns(competitors),
    ...idColumn(competitors),
    ...more,
  ]).split("\n");
  const indent = " ".repeat(String(competitors.length).length + 4);
  const reasons = competitors.map(({ why = "", variants }) =>
    oneLine(variants ? `${why} (and ${counted(variants.count, "variant")})` : why),
  );
  return lines(header, ...rows.flatMap((row, at) => [row, indent + reasons[at]]));
}

export function competitorTable(competitors: readonly Competitor[], more: TextColumn<Competitor>[] = []): string {
  if (competitors.some(({ why }) => why)) return closestTable(competitors, more);
  return table<Competitor>(competitors, [
    RANK,
    nameColumn("Competitor"),
    ...filled<Competitor>(competitors, [BRAND]),
    shareColumn("Overlap", ({ overlap }) => overlap),
    shareColumn("Contested", ({ contested }) => contested),
    HEAD_TO_HEAD,
    ...reviewsColumns(competitors),
    ...idColumn(competitors),
    ...more,
    ...variantsColumn(competitors),
    ...estimatesColumn(competitors),
  ]);
}

export function itemTitle(item: Omit<Item, "id"> & { id: string | null }): string {
  const { id, name, brand, reviews, rating, ratingOutOf = 5 } = item;
  const rated = rating !== undefined && stars(rating, ratingOutOf);
  const facts = [
    brand,
    id !== null && id !== name && `id ${id}`,
    reviews > 0 && counted(reviews, "review"),
    rated,
  ].filter(Boolean);
  return oneLine(facts.length > 0 ? `${name} (${facts.join(", ")})` : name);
}

export const estimatesLine = ({ estimates }: Marked): string | false =>
  estimates.length > 0 && `Estimated, for want of data: ${estimates.join(", ")}.`;

export const amongLine = (among: Competitors["among"]): string | undefined =>
  among && `Among the ${percent(among.share)} of customers who need ${among.needs.join(" and ")}.`;

export function scopeLine({ on, rules, left }: AppliedScope): string | false {
  const applied = rules.filter(({ skipped }) => !skipped).map(({ text }) => text);
  if (applied.length === 0) return !on && "Scope: off.";
  const leaves = left === undefined ? "" : ` (${counted(left, "item")})`;
  return `Scope${leaves}: ${[...(on ? [] : ["the market's is off"]), ...applied].join("; ")}.`;
}

export const approximateLine = ({ approximate }: { approximate: boolean }): string | false =>
  approximate && "Approximate: the market file's minCustomers dropped rare segments.";

/** Needs that always apply would fill every row of a table, so those that all rows have are said once. */
export function sharedNeeds(segments: readonly { needs: string[] }[]): {
  common: string;
  rest(needs: string[]): string;
} {
  const lists = segments.map(({ needs }) => needs).filter((needs) => needs.length > 0);
  const common = lists.length > 1 ? lists[0].filter((need) => lists.every((needs) => needs.includes(need))) : [];
  return {
    common: oneLine(common.join(" + ")),
    rest: (needs) => oneLine(needs.filter((need) => !common.includes(need)).join(" + ")) || "nothing else",
  };
}
