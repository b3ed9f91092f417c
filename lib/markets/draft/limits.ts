/** Guesses rest on this many rows of each file, drawn evenly from all of it. */
export const SAMPLE_ROWS = 5_000;
/** A very wide table gets fewer rows, and very long cells are cut, to bound the sample's memory. */
export const SAMPLE_CELLS = 500_000;
export const SAMPLE_CHARACTERS = 60_000_000;
/** @limit Columns that `init` makes features of. More can be added by hand. */
export const MAX_COLUMN_FEATURES = 60;
