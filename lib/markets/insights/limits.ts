/** @limit Items that a trend or a brief may name one by one, as its subject or as rivals; a brand or a portfolio may have any number. */
export const MAX_NAMED_ITEMS = 200;

/** @limit Closest rivals that a trend or a brief compares with. */
export const MAX_COMPARED_RIVALS = 20;

/** @limit Sentences in a brief's workbook, which takes the newest. */
export const MAX_SENTENCES_IN_WORKBOOK = 50_000;

/** @limit Review sentences that one answer searches or takes phrases from, the newest first; its counts cover them all. */
export const MAX_SENTENCES_READ = 100_000;

/** @limit Shifts of one subject, the newest first, that come with their words. */
export const MAX_SHIFTS_WITH_WORDS = 20;

/** @limit Values of an attribute, the commonest first, that one answer lists or is split by. */
export const MAX_SPLITS = 50;

/** @limit Themes of one side of a topic, the commonest first, that one answer lists. */
export const MAX_THEMES_LISTED = 20;

/** @limit Distinct wordings of complaint from which a market's themes are found; all are then counted. */
export const MAX_WORDINGS = 24_000;

/** @limit Themes of a market that are renamed, merged or hidden. */
export const MAX_THEME_EDITS = 600;

/** @limit Reviews of one item, the newest, that a search by meaning covers; the rest are searched by words. */
export const MAX_REVIEWS_SEARCHED_BY_MEANING = 50_000;
