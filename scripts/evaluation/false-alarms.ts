import { seededRandom } from "../../lib/core/random.ts";
import { concentrations } from "../../lib/markets/insights/attributes.ts";
import { type Counts, noCounts } from "../../lib/markets/insights/counts.ts";
import { ALL_TIME } from "../../lib/markets/insights/periods.ts";
import { compareAll, isClear } from "../../lib/markets/insights/verdicts.ts";

/* Made-up items of 300 reviews, on twelve topics. A review is its side on each: 1, -1 or 0. */

const REVIEWS = 300;
const TOPICS = Array.from({ length: 12 }, (_, at) => `topic ${at}`);
const ATTRIBUTES = [2, 5, 20].map((size) => ({ name: "", values: Array.from({ length: size + 1 }, String) }));

function countsOf(reviews: number[][]): Counts {
  const counts = { ...noCounts(TOPICS.length), reviews: reviews.length, read: reviews.length };
  for (const [at, topic] of counts.topics.entries()) {
    topic.positive = reviews.filter((sides) => sides[at] > 0).length;
    topic.negative = reviews.filter((sides) => sides[at] < 0).length;
    topic.mentions = topic.positive + topic.negative;
  }
  return counts;
}

/** The share of items with each kind of claim: where there is nothing to find, and where the first topic is much worse. */
export async function claimRates(items: number): Promise<Record<string, number>> {
  const random = seededRandom(1);
  const review = (faulted = 0.2) =>
    TOPICS.map((_, at) => (random() > 0.5 / (1 + at / 3) ? 0 : random() < (at === 0 ? faulted : 0.2) ? -1 : 1));
  const reviews = (count: number, faulted?: number) => Array.from({ length: count }, () => review(faulted));
  const verdicts = (own: number[][], rivals: Counts) =>
    compareAll({ topics: TOPICS, markScales: {} }, countsOf(own), rivals).topics;
  /** `pick` gives a review's value from its position, of an attribute with so many. */
  const gathered = (own: number[][], pick: (at: number, size: number) => number) => {
    async function countsBy(_: readonly number[], attribute: number) {
      const codes = own.map((_, at) => 1 + pick(at, ATTRIBUTES[attribute].values.length - 1));
      return new Map([...new Set(codes)].map((code) => [code, countsOf(own.filter((_, at) => codes[at] === code))]));
    }
    return concentrations({ topics: TOPICS, attributes: ATTRIBUTES, countsBy }, [], ALL_TIME);
  };
  const shuffled = (_: number, size: number) => Math.floor(size * random());
  const rates: Record<string, number> = {};
  for (let item = 0; item < items; item++) {
    const [own, rivals] = [reviews(REVIEWS), countsOf(reviews(5 * REVIEWS))];
    const planted = [...reviews(REVIEWS / 5, 0.7), ...own.slice(REVIEWS / 5)];
    const inFifths = (at: number, size: number) => (size === 5 ? Math.floor((5 * at) / REVIEWS) : shuffled(at, size));
    const claims = {
      "any win or loss, against rivals that are the same": verdicts(own, rivals).some(({ verdict }) =>
        isClear(verdict),
      ),
      "a loss of 65% positive against 80%": verdicts(reviews(REVIEWS, 0.35), rivals)[0].verdict === "worse",
      "any concentration, with attributes shuffled": (await gathered(own, shuffled)).some(Boolean),
      "a fifth of the reviews at 30% positive, against 80%": (await gathered(planted, inFifths))[0] !== undefined,
    };
    for (const [name, isMade] of Object.entries(claims)) rates[name] = (rates[name] ?? 0) + Number(isMade) / items;
  }
  return rates;
}
