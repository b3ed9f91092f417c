import { STOP_WORD_LANGUAGES, stopWords } from "../../core/words.ts";
import { byCodeUnit } from "../engine/columns/strings.ts";
import type { Said } from "./history.ts";
import { newestFirst } from "./quotes.ts";
import type { Phrase } from "./schemas.ts";

/** By its number of telling words, how much a phrase is worth for each sentence that has it. */
const WORTH = [0, 1, 2.5, 3];
const LONGEST = 4;
/** So many sentences may share one by chance. */
const CHANCE = { word: 2, phrase: 1 };
/** Phrases are chosen from the newest sentences, and then counted in all of them. */
const SAMPLE = 400;
/** A phrase is passed over if more of its sentences than this have one that was chosen before. */
const MOST_REPEATED = 0.6;

/** Plain words neither begin nor end a phrase, and vague ones say too little to stand without another. */
const FUNCTION_WORDS = new Map(
  STOP_WORD_LANGUAGES.map((language) => {
    const [leading, trailing, vague] = (["leading", "trailing", "vague"] as const).map((kind) =>
      stopWords(language, kind),
    );
    return [language, { plain: stopWords(language, "plain", "weak"), leading, trailing, vague }];
  }),
);
const [ENGLISH] = FUNCTION_WORDS.values();

/** Words and punctuation marks, in lower case. */
const tokensOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replaceAll("’", "'")
    .match(/[\p{L}\p{M}\p{N}]+(?:['/-][\p{L}\p{M}\p{N}]+)*|[^\s]/gu) ?? [];

const spaced = (text: string): string => ` ${tokensOf(text).join(" ")} `;

/** Tests for these very words, in this order. */
export function hasPhrase(phrase: string): (said: Pick<Said, "text">) => boolean {
  const wanted = spaced(phrase);
  const words = wanted.split(/[ ']/).filter(Boolean);
  return ({ text }) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word)) && spaced(text).includes(wanted);
  };
}

/** Each phrase of a sentence, with its worth. */
function phrasesIn({ text, language = "" }: Said): Map<string, number> {
  const { plain, leading, trailing, vague } = FUNCTION_WORDS.get(language) ?? ENGLISH;
  const tokens = tokensOf(text);
  const found = new Map<string, number>();
  const isWord = tokens.map((token) => /^\p{L}/u.test(token));
  for (let start = 0; start < tokens.length; start++) {
    const first = tokens[start];
    if (plain.has(first) || trailing.has(first)) continue;
    let phrase = "";
    let telling = 0;
    let hasContent = false;
    for (let at = 0; at < LONGEST && isWord[start + at]; at++) {
      const word = tokens[start + at];
      phrase = phrase ? `${phrase} ${word}` : word;
      if (plain.has(word)) continue;
      telling++;
      if (leading.has(word)) continue;
      // Cut off in mid-phrase: "location in the old".
      if (at === LONGEST - 1 && isWord[start + LONGEST] && !plain.has(tokens[start + LONGEST])) break;
      hasContent ||= !trailing.has(word) && word.length > 1 && (!vague.has(word) || leading.has(first));
      if (hasContent) found.set(phrase, WORTH[Math.min(telling, WORTH.length - 1)]);
    }
  }
  return found;
}

function sampleOf(said: readonly Said[]): readonly Said[] {
  const quotable = said.filter(({ clarity }) => clarity > 0);
  return quotable.length > SAMPLE ? quotable.sort(newestFirst).slice(0, SAMPLE) : quotable;
}

/** Some sentences, and the phrases in a sample of them. */
export function indexPhrases(said: readonly Said[]) {
  const sample = sampleOf(said);
  const found = new Map<string, { worth: number; holders: Said[] }>();
  for (const one of sample) {
    for (const [phrase, worth] of phrasesIn(one)) {
      if (!found.get(phrase)?.holders.push(one)) found.set(phrase, { worth, holders: [one] });
    }
  }
  const shareOf = (phrase: string): number => (found.get(phrase)?.holders.length ?? 0) / (sample.length || 1);
  return { said, sample, found, shareOf };
}

export interface PhraseOptions {
  most: number;
  /** The share of the sentences that would have a phrase if they were nothing special. Only what is above it counts. */
  usual(phrase: string): number;
}

/** The phrases that best sum the sentences up, each with the number that have it, the commonest first. */
export function commonPhrases(
  { said, sample, found }: ReturnType<typeof indexPhrases>,
  { most, usual }: PhraseOptions,
): Phrase[] {
  const ranked = [...found]
    .filter(([, { holders }]) => holders.length > 1)
    .map(([phrase, { worth, holders }]) => {
      const surplus = holders.length - (worth > 1 ? CHANCE.phrase : CHANCE.word) - usual(phrase) * sample.length;
      return { phrase, holders, score: worth * surplus };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.phrase.length - a.phrase.length || byCodeUnit(a.phrase, b.phrase));

  const covered = new Set<Said>();
  const chosen: string[] = [];
  for (const { phrase, holders } of ranked) {
    if (chosen.length === most) break;
    // By the starts of words, so that "load" is in "loading".
    const isNested = chosen.some((other) => ` ${other}`.includes(` ${phrase}`) || ` ${phrase}`.includes(` ${other}`));
    if (isNested || holders.filter((one) => covered.has(one)).length > MOST_REPEATED * holders.length) continue;
    chosen.push(phrase);
    for (const one of holders) covered.add(one);
  }
  return chosen
    .map((phrase) => ({ phrase, count: said.filter(hasPhrase(phrase)).length }))
    .sort((a, b) => b.count - a.count);
}
