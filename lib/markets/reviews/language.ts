import english from "./data/english.json" with { type: "json" };
import type { Tokeniser } from "./tokeniser.ts";

/** Returns a test of whether the tokeniser's latest text is English. A text with no sign either way counts as English. */
export function createEnglishTest(tokens: Tokeniser): () => boolean {
  const ours = english.functionWords.filter((word) => !english.sharedWords.includes(word));
  const ids = (words: string[]) => words.map((word) => tokens.intern(word)[0]);
  const [englishIds, foreignIds] = [ids(ours), ids(english.foreignWords)];
  const votes = new Int8Array(tokens.table.size);
  for (const id of englishIds) votes[id] = 1;
  for (const id of foreignIds) votes[id] = -1;

  return () => {
    const { words, count, nonLatin } = tokens;
    let forEnglish = 0;
    let against = nonLatin;
    for (let at = 0; at < count; at++) {
      const vote = words[at] < votes.length ? votes[words[at]] : 0;
      if (vote > 0) forEnglish++;
      else if (vote < 0) against++;
    }
    if (forEnglish === 0 && against * 3 >= count) return count === 0;
    // A third of English is function words, so a few among many foreign ones mean that part of the text is English.
    return against < 2 || forEnglish * 2 > against;
  };
}
