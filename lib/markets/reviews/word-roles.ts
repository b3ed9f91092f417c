import english from "./data/english.json" with { type: "json" };
import functionWords from "./data/function-words.json" with { type: "json" };
import lexicon from "./data/lexicon.json" with { type: "json" };
import opinionWords from "./data/opinion-words.json" with { type: "json" };
import type { Tokeniser } from "./tokeniser.ts";

export const FUNCTION_WORD = 1 << 0;
export const NEGATOR = 1 << 1;
export const CONTRAST = 1 << 2;
/** Opens a clause that the rest of the sentence then contradicts: "Although it is small, …". */
export const CONCESSION = 1 << 3;
export const JOINER = 1 << 4;
/** Often the first word of a clause. */
export const SUBJECT = 1 << 5;
export const WISH = 1 << 6;
export const SUPPOSITION = 1 << 7;
export const COMPARATIVE = 1 << 8;
export const INABILITY = 1 << 9;
/** Good or bad only for a given thing: "long", "small". */
export const RELATIVE = 1 << 10;
export const PROS = 1 << 11;
export const CONS = 1 << 12;
export const TOO = 1 << 13;
export const POSITIVE = 1 << 14;
export const NEGATIVE = 1 << 15;
export const ALTERNATIVE = 1 << 16;
export const DETERMINER = 1 << 17;
export const LINKING_VERB = 1 << 18;
export const PREPOSITION = 1 << 19;
/** Says how much or when, and so never stands between an opinion and its subject: "very", "often". */
export const ADVERB = 1 << 20;
/** After a thing's name, it is still that thing: "battery life", "sound quality". */
export const ABSTRACT_HEAD = 1 << 21;
/** Stands for something named before. */
export const PRONOUN = 1 << 22;
export const PERSON = 1 << 23;
/** Points at what is being reviewed: "this". */
export const POINTER = 1 << 24;
/** Speaks of what may come, and not of what was: "would", "expect". */
export const FORECAST = 1 << 25;
/** Opens a clause about what was just named: "which". */
export const RELATIVE_PRONOUN = 1 << 26;
/** "As", which joins two clauses, but carries a denial on in "not as good". */
export const LIKENING = 1 << 27;
/** Set by the grammar, beside a token's own roles, where it is part of an idiom. */
export const IN_IDIOM = 1 << 30;

export const OPINION = POSITIVE | NEGATIVE;
const NO_THING = FUNCTION_WORD | NEGATOR | OPINION | RELATIVE | LINKING_VERB | ADVERB | JOINER | WISH | IN_IDIOM;

/** Whether a word is a plain noun or verb: one that an opinion could be about. */
export const isThing = (role: number): boolean => (role & NO_THING) === 0;

const LISTS: [role: number, words: readonly string[]][] = [
  [FUNCTION_WORD, functionWords],
  [NEGATOR, english.negators],
  [CONTRAST, english.contrasts],
  [CONCESSION, english.concessions],
  [JOINER, english.joiners],
  [SUBJECT, english.subjects],
  [WISH, english.wishes],
  [SUPPOSITION, english.suppositions],
  [COMPARATIVE, english.comparatives],
  [INABILITY, english.inabilities],
  [RELATIVE, english.relativeWords],
  [PROS, english.prosHeadings],
  [CONS, english.consHeadings],
  [DETERMINER, english.determiners],
  [LINKING_VERB, english.linkingVerbs],
  [PREPOSITION, english.prepositions],
  [ADVERB, english.adverbs],
  [ABSTRACT_HEAD, english.abstractHeads],
  [PRONOUN, ["it", "its", "they", "theyre", "which", "that"]],
  [PERSON, ["i", "we", "ive", "im", "you", "he", "she"]],
  [FORECAST, english.forecasts],
  [RELATIVE_PRONOUN, ["which", "whose"]],
  [POINTER, ["this", "these", "here", "now"]],
  [LIKENING, ["as"]],
  [ALTERNATIVE, ["or", "nor"]],
  [TOO, ["too", "overly", "excessively"]],
];

/** Later lists correct earlier ones. */
const OPINIONS: [role: number, words: readonly string[]][] = [
  [POSITIVE, lexicon.positive],
  [NEGATIVE, lexicon.negative],
  [0, opinionWords.neutral],
  [POSITIVE, opinionWords.positive],
  [NEGATIVE, opinionWords.negative],
];

/** The lexicon's entries of several words, such as "well-made". */
export const COMPOUND_OPINIONS = {
  positive: lexicon.positive.filter(isCompound),
  negative: lexicon.negative.filter(isCompound),
};

function isCompound(entry: string): boolean {
  return /^[a-z]+(?:-[a-z]+)+$/.test(entry);
}

/** Returns a function from a word's id to its roles, as bits. */
export function createWordRoles(tokens: Tokeniser): (word: number) => number {
  const found = new Map<number, number>();
  for (const [role, words] of OPINIONS) {
    for (const word of words) {
      const ids = tokens.intern(isCompound(word) ? word.replaceAll("-", "") : word);
      if (ids.length === 1 && !word.endsWith("+")) found.set(ids[0], role);
    }
  }
  for (const [role, words] of LISTS) {
    for (const [id] of words.map((word) => tokens.intern(word))) found.set(id, (found.get(id) ?? 0) | role);
  }
  const roles = new Int32Array(tokens.table.size);
  for (const [id, role] of found) roles[id] = role;
  return (word) => (word < roles.length ? roles[word] : 0);
}
