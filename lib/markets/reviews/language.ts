import { eld } from "eld/extrasmall";
import { FUNCTION_WORDS } from "../../core/words.ts";

const GRAMMAR = new Set([...FUNCTION_WORDS].filter((word) => word.length > 2 && word !== "was"));
const CHARACTERS_TOLD = 160;
/** The detector errs on a few words, so English needs only this share of the leader's score. */
const NEAR_ENOUGH = 0.9;

/** A text's ISO 639-1 code, or "und" if it can't be told. It only labels quotes: every language is read alike. */
export function languageOf(text: string): string {
  const opening = text.slice(0, CHARACTERS_TOLD);
  const words = opening.toLowerCase().split(/\s+/);
  if (words.filter((word) => GRAMMAR.has(word)).length > words.length / 5) return "en";
  const result = eld.detect(opening);
  const scores = result.getScores();
  if (scores.en >= NEAR_ENOUGH * scores[result.language]) return "en";
  const isBrief = words.length < 3 && /^[\p{sc=Latin}\P{L}]*$/u.test(opening);
  return result.isReliable() && !isBrief ? result.language : "und";
}
