import type { Draft, DraftTable } from "../../../markets/draft/schema.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";

/** What each part of the form is given. */
export interface Editing {
  draft: Draft;
  /** The items' columns, unless the draft was made of other files alone. */
  items?: DraftTable;
  /** The settings before any edit. */
  proposed: MarketDefinition;
  definition: MarketDefinition;
  edit(part: Partial<MarketDefinition>): void;
}

export const reasonFor = ({ guesses }: Draft, section: string, name: string): string | undefined =>
  guesses.find(({ path }) => path[0] === section && path[1] === name)?.reason;

/** The columns of the table that a section reads, on whichever sheet it names now. */
export function columnNames({ draft, definition, items }: Editing, role: "items" | "reviews"): string[] {
  const { file, sheet } = definition[role] ?? {};
  const onSheet =
    sheet === undefined ? [] : draft.tables.filter((table) => table.file === file && table.sheet === sheet);
  const profiled = (role === "items" ? items : draft.reviews)?.columns.map(({ name }) => name);
  return onSheet[0]?.columns ?? profiled ?? [];
}
