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
  /** Reads the new files again with this key settled. A market that is served has only its edits. */
  settle?(key: string, value: string): void;
}

export const reasonFor = ({ guesses }: Draft, section: string, name: string): string | undefined =>
  guesses.find(({ path }) => path[0] === section && path[1] === name)?.reason;
