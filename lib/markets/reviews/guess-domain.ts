import { DOMAINS, type Domain } from "../market-file/definition.ts";
import { writtenForms } from "./forms.ts";
import { PhraseMatcher } from "./phrases.ts";
import { Reader } from "./reader.ts";
import { vocabularyOf } from "./vocabularies.ts";
import { TRAINED_WEIGHTS } from "./weights.ts";

const FEWEST_WORDS = 3;
const LEAST_SHARE = 0.42;
/** One stray sign proves little: reviews of phones speak of the camera, and reviews of pet food of the food. */
const LEAST_DISTINCT_SIGNS = 3;
const SHARE_FOR_A_SIGN = 0.01;

export interface DomainGuess {
  domain: Domain;
  /** The share of the readable reviews that hold one of the domain's signs. */
  share: number;
}

/** The built-in domain that a sample of reviews belongs to, if any. */
export function guessDomain(texts: readonly string[]): DomainGuess | undefined {
  const reader = new Reader({ features: [] }, TRAINED_WEIGHTS);
  const { tokens } = reader;
  const matcher = new PhraseMatcher(tokens);
  const signs = DOMAINS.flatMap((domain) => vocabularyOf(domain).signs.map((phrase) => ({ domain, phrase, hits: 0 })));
  for (const [target, { phrase }] of signs.entries()) {
    for (const form of writtenForms(phrase)) matcher.add(form, { target });
  }

  const reviewsWithSign = new Map<Domain, number>();
  let read = 0;
  for (const text of texts) {
    if (!reader.read({ text }).read) continue;
    matcher.match();
    // "Great!" belongs to every domain, and some markets' reviews are mostly that.
    if (matcher.count === 0 && tokens.count < FEWEST_WORDS) continue;
    read++;
    const found = [...new Set(matcher.targets.subarray(0, matcher.count))].map((target) => signs[target]);
    for (const sign of found) sign.hits++;
    for (const domain of new Set(found.map((sign) => sign.domain))) {
      reviewsWithSign.set(domain, (reviewsWithSign.get(domain) ?? 0) + 1);
    }
  }

  const [best] = [...reviewsWithSign]
    .map(([domain, reviews]) => {
      const heard = signs.filter((sign) => sign.domain === domain && sign.hits >= read * SHARE_FOR_A_SIGN);
      return {
        domain,
        share: reviews / read,
        signs: heard.length,
        hits: heard.reduce((sum, { hits }) => sum + hits, 0),
      };
    })
    .filter((guess) => guess.share >= LEAST_SHARE && guess.signs >= Math.min(LEAST_DISTINCT_SIGNS, read))
    .sort((a, b) => b.hits - a.hits);
  return best && { domain: best.domain, share: best.share };
}
