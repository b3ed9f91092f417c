import lists from "./stop-words.json" with { type: "json" };

/** A text's words and numbers, in lower case. */
export const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];

export const unaccented = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "");

/**
 * `plain` words are grammar, and `weak` ones nearly so ("quite", "make"). `leading` ones ("not") may begin a phrase, and
 * `trailing` ones ("up") may end one. `vague` ones judge without saying what ("good"). `common` ones fill any web page.
 */
type Kind = keyof typeof lists.en;

const LISTS: Record<string, Partial<Record<Kind, string>>> = lists;

export const STOP_WORD_LANGUAGES = Object.keys(LISTS);

export const stopWords = (language: string, ...kinds: Kind[]): Set<string> =>
  new Set(kinds.flatMap((kind) => LISTS[language][kind]?.split(" ") ?? []));

/** Those of English, without their apostrophes. */
export const FUNCTION_WORDS: ReadonlySet<string> = new Set(
  Array.from(stopWords("en", "plain", "leading", "trailing"), (word) => word.replace("'", "")),
);
