import type { Offer } from "../../pages/page.ts";
import { groupBy, likeness, wordsOf } from "../../pages/text.ts";
import type { PriceSeries } from "../reports/report.ts";

type OurOffer = Offer & { url: string };

/** A shorter code, such as "S" or "101", means something else in every shop. */
const SHARED_SKU = 6;
const MIN_LIKENESS = 0.9;
const LONG_NAME = 7;
const MOST_CANDIDATES = 200;

const wordsOfName = ({ name = "" }: Offer): Set<string> => wordsOf(name.replace(/(?<=\d) ?(?=\p{L})/gu, " "));
const numbersOf = (words: Set<string>): string => String([...words].filter((word) => /\d/.test(word)).sort());

/** Finds our own counterpart of a rival's offer: by its SKU, or by nearly the same name with the same numbers in it. */
export function ourPrices(offers: OurOffer[]): (theirs: Offer) => PriceSeries["ours"] {
  const priced = offers.filter(({ price }) => price).map((offer) => ({ ...offer, words: wordsOfName(offer) }));
  const bySku = groupBy(priced, ({ sku }) => sku);
  const byWord = groupBy(
    priced.flatMap((offer) => [...offer.words].map((word) => ({ word, offer }))),
    ({ word }) => word,
  );

  function byName(theirs: Offer): typeof priced {
    const words = wordsOfName(theirs);
    const [rarest = []] = [...words]
      .map((word) => byWord.get(word) ?? [])
      .filter((uses) => uses.length > 0)
      .sort((a, b) => a.length - b.length);
    const scored = rarest
      .slice(0, MOST_CANDIDATES)
      .filter(({ offer }) => numbersOf(offer.words) === numbersOf(words))
      .map(({ offer }) => ({ offer, score: likeness(words, offer.words) }));
    const best = Math.max(MIN_LIKENESS, ...scored.map(({ score }) => score));
    // "iPhone 15 Pro" is not "iPhone 15", however alike: only long names may differ in a word.
    const isSure = best === 1 || words.size >= LONG_NAME;
    return scored.filter(({ score }) => isSure && score === best).map(({ offer }) => offer);
  }

  return (theirs) => {
    const sameSku = (theirs.sku?.length ?? 0) >= SHARED_SKU ? bySku.get(theirs.sku) : undefined;
    const [ours, ...others] = (sameSku ?? byName(theirs)).filter(
      ({ currency, period }) => currency === theirs.currency && period === theirs.period,
    );
    // Of several prices, none can be picked.
    if (!ours || others.some(({ price }) => price !== ours.price)) return undefined;
    return { url: ours.url, name: ours.name, price: ours.price as number };
  };
}
