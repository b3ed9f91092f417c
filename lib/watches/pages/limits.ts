/** @limit Selectors, and patterns, that one watch ignores, and its price selectors. */
export const MAX_IGNORE_RULES = 50;
/** @limit Characters in one ignore rule. */
export const MAX_RULE_LENGTH = 500;
/** Instructions in one compiled text pattern. Matching takes time in proportion to this and to the text's length. */
export const MAX_PATTERN_SIZE = 2_000;
/** @limit Milliseconds that ignore rules may take on one page, past which the crawl ends. */
export const MAX_IGNORE_MS = 5_000;

/** @limit Levels of nested elements, past which they become siblings, as in browsers. */
export const MAX_DEPTH = 256;
export const MAX_TITLE_LENGTH = 300;
export const MAX_ADDRESS_LENGTH = 2_048;
/** @limit Links that are read of one page. */
export const MAX_LINKS_PER_PAGE = 10_000;
/** @limit Links to documents that are read of one page. */
export const MAX_FILES_PER_PAGE = 500;
/** @limit Offers that are read of one page. */
export const MAX_OFFERS_PER_PAGE = 1_000;

/** @limit Marks of each kind that one watch keeps as known. */
export const MAX_KNOWN_MARKS = 5_000;

/** @limit Words added and removed in one passage, past which it is shown as replaced whole. */
export const MAX_WORD_EDITS = 300;
/** @limit Edits that a report shows of those that were set aside for one reason on one site. */
export const MAX_SET_ASIDE = 50;
/** Example pages listed for a site-wide edit. */
export const MAX_EXAMPLES = 10;

export const MAX_SENTENCE_TERMS = 100;
/** Of those, the frequent ones that are mined. The sets in a sentence grow with the fourth power of this. */
export const MAX_MINED_TERMS = 20;
/** Sets of terms kept at each step of mining one page, by support. */
export const MAX_CONCEPTS_PER_SIZE = 100;
/** @limit Sentences of one page that are mined for concepts. */
export const MAX_SENTENCES_PER_PAGE = 2_000;
/** @limit URLs listed for one unexpected linked site. */
export const MAX_LINKS_PER_SITE = 20;
