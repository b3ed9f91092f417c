import { counted, percent, whole } from "../../../core/wording.ts";
import type { AppliedScope, Competitor, Competitors } from "../../../markets/engine/schemas/answers.ts";
import type { Item, Value } from "../../../markets/engine/schemas/items.ts";
import { type Column, table } from "../terminal.ts";

type Marked = Pick<Item, "estimates">;
type Named = Pick<Item, "name"> & Marked;

export const NAME_WIDTH = 44;

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");
export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

/** A name inside a sentence stays on its line. */
export const oneLine = (text: string): string => text.replace(/\s+/g, " ");

export const valueText = ({ text, estimate }: Value): string => (estimate ? `~${text}` : text);
export const ESTIMATE_KEY = "~ marks an estimate: the cell is empty, or no review mentions it.";

export const shareColumn = <Row>(title: string, of: (row: Row) => number): Column<Row> => ({
  title,
  cell: (row) => percent(of(row)),
  align: "right",
});

export const RANK: Column<unknown> = { title: "#", cell: (_, index) => index + 1, align: "right" };
const ID: Column<Pick<Item, "id">> = { title: "Id", cell: ({ id }) => id };
export const REVIEWS: Column<Item> = { title: "Reviews", cell: ({ reviews }) => whole(reviews), align: "right" };
export const nameColumn = (title: string): Column<Named> => ({ title, cell: ({ name }) => name, width: NAME_WIDTH });

/** Absent where ids would only repeat the names beside them. */
export const idColumn = (items: readonly Pick<Item, "id" | "name">[]): Column<Pick<Item, "id">>[] =>
  items.some(({ id, name }) => id !== name || name.length > NAME_WIDTH) ? [ID] : [];

/** Present only where some row has an estimate. */
export function estimatesColumn<Row extends Marked>(items: readonly Row[]): Column<Row>[] {
  const cell = ({ estimates }: Marked) => (estimates.length > 2 ? `${estimates.length} values` : estimates.join(", "));
  return items.some(({ estimates }) => estimates.length > 0) ? [{ title: "Estimated", cell }] : [];
}

export function itemTable(items: readonly Item[]): string {
  const reach = shareColumn<Item>("Reach", (item) => item.reach);
  return table(items, [ID, { ...nameColumn("Name"), width: 70 }, REVIEWS, reach, ...estimatesColumn(items)]);
}

function variantsColumn(competitors: readonly Competitor[]): Column<Competitor>[] {
  const ranks = new Map(competitors.map(({ id }, at) => [id, `#${at + 1}`]));
  const cell = ({ variantOf }: Competitor) => variantOf && ranks.get(variantOf);
  return competitors.some(cell) ? [{ title: "Variant of", cell }] : [];
}

export function competitorTable(competitors: readonly Competitor[], more: Column<Competitor>[] = []): string {
  return table(competitors, [
    RANK,
    nameColumn("Competitor"),
    shareColumn("Overlap", ({ overlap }) => overlap),
    shareColumn("Contested", ({ contested }) => contested),
    shareColumn("Head to head", ({ headToHead }) => headToHead),
    REVIEWS,
    ...idColumn(competitors),
    ...more,
    ...variantsColumn(competitors),
    ...estimatesColumn(competitors),
  ]);
}

export function itemTitle({ id, name, reviews }: Pick<Item, "name" | "reviews"> & { id: string | null }): string {
  if (id === null) return oneLine(name);
  return oneLine(`${name} (${id === name ? "" : `id ${id}, `}${counted(reviews, "review")})`);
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
