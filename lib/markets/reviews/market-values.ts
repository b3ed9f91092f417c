import { FUNCTION_WORDS } from "../../core/words.ts";
import type { ValueSpec } from "./categories.ts";
import phrases from "./data/phrases.json" with { type: "json" };
import { singular } from "./forms.ts";
import { splitWords } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";

const MOST_WORDS_IN_A_NAME = 5;
const FEWEST_LETTERS_IN_A_NAME = 3;
const MOST_LONGER_PHRASES = 100;
const TOO_COMMON = new Set([...FUNCTION_WORDS, ...phrases.vagueWords]);

const wordsOf = (text: string): string[] => splitWords(text).map(({ word }) => word);

/**
 * Fits a spec to the values that the market's items have, by feature, as `createValueMapper` named them. The
 * vocabulary's values that no item has are dropped, and the cells' own values are listened for too, except inside an
 * item's name or a longer phrase: "ice cream" asks for no cream.
 */
export function withMarketValues(
  spec: ReviewSpec,
  present: ReadonlyMap<string, Iterable<string>>,
  itemNames: readonly string[] = [],
): ReviewSpec {
  const features = spec.features.map((feature) => {
    const names = new Set(present.get(feature.name));
    const kept = feature.values.filter(({ name, source }) => names.delete(name) || source === "market");
    const own = [...names].map((name): ValueSpec => ({ name, match: phrasesFor(name), not: [], source: "cell" }));
    return { ...feature, values: [...kept, ...own] };
  });
  const cells = features.flatMap(({ values }) => values.filter(({ source }) => source === "cell"));
  if (cells.length > 0) addLongerPhrases(cells, [...phrases.compounds, ...itemNames]);
  return { ...spec, features };
}

/** Where a text holds a value, the value with the next telling word on either side means something else. */
function addLongerPhrases(values: ValueSpec[], texts: readonly string[]): void {
  const byPhrase = new Map<string, ValueSpec[]>();
  for (const value of values) {
    for (const phrase of value.match.map((match) => wordsOf(match).join(" "))) {
      byPhrase.set(phrase, [...(byPhrase.get(phrase) ?? []), value]);
    }
  }
  const firstWords = new Set([...byPhrase.keys()].map((phrase) => phrase.split(" ")[0]));
  const counts = new Map<ValueSpec, Map<string, number>>();
  for (const words of texts.map(wordsOf)) {
    for (const [start, word] of words.entries()) {
      if (!firstWords.has(word)) continue;
      for (let end = start + 1; end <= Math.min(words.length, start + MOST_WORDS_IN_A_NAME); end++) {
        for (const value of byPhrase.get(words.slice(start, end).join(" ")) ?? []) {
          const seen = counts.get(value) ?? new Map<string, number>();
          counts.set(value, seen);
          for (const longer of widened(words, start, end)) seen.set(longer, (seen.get(longer) ?? 0) + 1);
        }
      }
    }
  }
  for (const [value, seen] of counts) {
    const commonest = [...seen].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
    value.not = commonest.slice(0, MOST_LONGER_PHRASES).map(([phrase]) => phrase);
  }
}

function widened(words: string[], start: number, end: number): string[] {
  let [before, after] = [start - 1, end];
  while (FUNCTION_WORDS.has(words[before])) before--;
  while (FUNCTION_WORDS.has(words[after])) after++;
  const spans = [
    before >= 0 ? words.slice(before, end) : [],
    after < words.length ? words.slice(start, after + 1) : [],
  ];
  return spans.filter((span) => span.length > 0).map((span) => span.join(" "));
}

/** "Other", "A", "2" and "Great" would match all sorts of reviews that don't mean the value. */
function phrasesFor(name: string): string[] {
  const phrase = name.toLowerCase().replaceAll("_", " ");
  const words = wordsOf(phrase);
  const telling = words.filter((word) => !TOO_COMMON.has(word) && !TOO_COMMON.has(singular(word)));
  const letters = (words.length > 1 && telling.length > 0 ? words : telling).join("").replace(/\p{N}/gu, "").length;
  if (letters < FEWEST_LETTERS_IN_A_NAME || words.length > MOST_WORDS_IN_A_NAME) return [];
  return [...new Set([phrase, singular(phrase)])];
}
