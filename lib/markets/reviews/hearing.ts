import type { Domain } from "../market-file/definition.ts";
import { Reader } from "./reader.ts";
import { Remarks, SURE } from "./remarks.ts";
import { resolveSpec } from "./spec.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";

export interface Candidate {
  name: string;
  words?: string[];
}

/** How a sample of reviews speaks of a possible topic. */
export interface Hearing {
  /** The reviews that mention it, and those that surely judge it. */
  reviews: number;
  judged: number;
  /** The last word of each mention, counted from the start of the sample. */
  places: number[];
  phrases: Map<string, number>;
}

/** Returns a hearing for each candidate, and how many of the texts could be read, and mention any. */
export function hear(
  candidates: readonly Candidate[],
  domain: Domain | undefined,
  texts: readonly string[],
): { hearings: Hearing[]; read: number; mentioning: number } {
  const features = candidates.flatMap(
    ({ name, words }) => resolveSpec({ domain, features: { [name]: { type: "opinion", words } } }).features,
  );
  const reader = new Reader({ features }, TRAINED_WEIGHTS);
  const { tokens, mentions } = reader;
  const remarks = new Remarks(reader);
  const hearings = candidates.map((): Hearing => ({ reviews: 0, judged: 0, places: [], phrases: new Map() }));
  let read = 0;
  let mentioning = 0;
  let wordsBefore = 0;
  for (const text of texts) {
    if (!reader.read({ text }).read) continue;
    read++;
    const byNeed = remarks.byNeed(0);
    if (byNeed.length > 0) mentioning++;
    for (const { need, remarks: made } of byNeed) {
      const hearing = hearings[need];
      hearing.reviews++;
      if (made.some(({ score, chance }) => score !== 0 && chance >= SURE)) hearing.judged++;
      for (const { mention } of made) {
        const [first, last] = [mentions.starts[mention], mentions.ends[mention] - 1];
        const phrase = tokens.text.slice(tokens.starts[first], tokens.ends[last]).toLowerCase().replace(/\s+/g, " ");
        hearing.phrases.set(phrase, (hearing.phrases.get(phrase) ?? 0) + 1);
        hearing.places.push(wordsBefore + last);
      }
    }
    wordsBefore += tokens.count;
  }
  return { hearings, read, mentioning };
}
