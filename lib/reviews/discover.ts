import english from "./data/english.json" with { type: "json" };
import lexicon from "./data/lexicon.json" with { type: "json" };
import { singular } from "./forms.ts";
import { createEnglishTest } from "./language.ts";
import { SPACE, Tokeniser } from "./tokeniser.ts";

export interface DiscoveredFeature {
  /** Fit to be a feature's name in a market file. */
  name: string;
  words: string[];
  /** The share of the sample's English reviews that mention it. */
  share: number;
}

/** The things that reviewers pass judgement on, the most talked about first. */
export function discoverFeatures(texts: readonly string[], most = 12): DiscoveredFeature[] {
  const tokens = new Tokeniser();
  const isEnglish = createEnglishTest(tokens);
  const opinions = new Set([...lexicon.positive, ...lexicon.negative]);
  const common = new Set([...english.functionWords, ...english.vagueWords]);
  const tallies = new Map<string, { reviews: Set<number>; judged: number }>();
  let read = 0;
  for (const text of texts) {
    tokens.read(text, true);
    if (!isEnglish()) continue;
    read++;
    const words = Array.from(tokens.words.subarray(0, tokens.count), (id) => tokens.table.spellings[id]);
    for (const [at, word] of words.entries()) {
      const noun = singular(word);
      if (!/^[a-z]{3,}$/.test(noun) || common.has(word) || common.has(noun) || opinions.has(word)) continue;
      const tally = tallies.get(noun) ?? { reviews: new Set(), judged: 0 };
      tallies.set(noun, tally);
      tally.reviews.add(read);
      const subject = words[at - 1] === "the" && ["is", "was", "are", "were"].includes(words[at + 1]);
      if (subject || (tokens.gaps[at] === SPACE && opinions.has(words[at - 1]))) tally.judged++;
    }
  }
  return [...tallies]
    .filter(([, { judged }]) => judged >= 2)
    .sort((a, b) => b[1].judged - a[1].judged)
    .slice(0, most)
    .map(([name, { reviews }]) => ({ name, words: [name], share: reviews.size / read }));
}
