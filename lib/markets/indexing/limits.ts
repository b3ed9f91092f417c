/** @limit Items in a market. */
export const MAX_ITEMS = 2_000_000;
/** @limit Characters in an item's id. */
export const MAX_ID_LENGTH = 1_000;
/** @limit Characters in all ids, names, URLs and descriptions of items together. */
export const MAX_ITEM_TEXT = 300_000_000;
/** @limit Characters of an item's `about` text that are read; the rest is ignored. */
export const MAX_ABOUT_LENGTH = 2_000;
/** @limit Distinct values of one categorical feature. */
export const MAX_VALUES = 100_000;
/** @limit Distinct rows of a segments file. */
export const MAX_SEGMENT_ROWS = 500_000;

export const PART_REVIEWS = 20_000;
/** About 20 seconds of encoding. A build's first parts are smaller, so that a small market uses every core too. */
export const PART_BYTES = 300_000;
export const FIRST_PART_BYTES = 20_000;

/** Two people do not write the same text of this length, so it identifies a review that has no id. */
export const IDENTIFYING_LENGTH = 200;
/** Two exports of one item seldom hold the same text of this length unless they overlap. */
export const TELLING_LENGTH = 40;
/** So many different reviews do not come twice by chance. */
export const TELLING_REVIEWS = 12;

/** Cells whose reading is remembered, since looking one up costs less than reading it again. */
export const MOST_REMEMBERED = 20_000;

/** About a megabyte of sentences. An item with more reviews has a shard to itself. */
export const REVIEWS_IN_A_SHARD = 8_000;

export const MAX_EXAMPLES = 5;
export const MAX_EXAMPLE_LENGTH = 120;
/** Needs, segments and layers in the report, and needs in each of those segments. */
export const MAX_LISTED = 20;
export const MAX_NEEDS_SHOWN = 12;
/** @limit Rows in a file of known rivals. */
export const MAX_RIVAL_PAIRS = 10_000_000;
/** @limit Distinct values of one attribute of the reviews. */
export const MAX_ATTRIBUTE_VALUES = 10_000;
/** @limit Characters of an attribute's value that are kept. */
export const MAX_ATTRIBUTE_LENGTH = 100;
