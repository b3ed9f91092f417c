import lexicon from "../../lib/markets/reviews/data/lexicon.json" with { type: "json" };

export const HOTEL_KEYWORDS = {
  location: "location located situated walk walking distance close central neighborhood neighbourhood convenient",
  staff: "staff service desk reception concierge manager owner helpful friendly rude",
  cleanliness: "clean cleanliness spotless dirty filthy immaculate stain stained dust",
  comfort: "comfortable comfy comfort uncomfortable bed mattress quiet noise noisy",
  value: "value price priced money expensive cheap cost worth overpriced affordable bargain rate",
  food: "food breakfast buffet dinner meal delicious",
};

export const RESTAURANT_KEYWORDS = {
  food: "food dish meal dinner lunch brunch appetizer entree dessert drink wine coffee chicken steak fish pizza sushi salad sauce bread soup burger pasta cheese delicious tasty",
  service: "service staff waiter waitress server host hostess manager bartender owner chef wait waiting",
  price: "price priced bill cost expensive cheap overpriced",
  atmosphere: "atmosphere ambience ambiance decor music vibe",
};

const POLARITIES = new Map([
  ...lexicon.positive.map((word) => [word, 1] as const),
  ...lexicon.negative.map((word) => [word, -1] as const),
]);
const NEGATION = /^(?:not|no|never|cannot|without|.*n't)$/;

const wordsOf = (text: string) => text.toLowerCase().match(/[a-z0-9']+/g) ?? [];
const stemmed = (words: string[]) => ` ${words.map((word) => word.replace(/s$/, "")).join(" ")} `;

export const splitKeywords = (lists: Record<string, string>) =>
  Object.fromEntries(Object.entries(lists).map(([feature, words]) => [feature, words.split(" ")]));

/** Whether a text holds a phrase as whole words, in the singular or the plural. */
export const holds = (text: string, phrase: string) => stemmed(wordsOf(text)).includes(stemmed(wordsOf(phrase)));

/**
 * A feature is mentioned where one of its keywords is. Its polarity is the count of the lexicon's positive words less
 * its negative ones over those sentences, a word being turned round by a negation up to three words before it.
 */
export function createBaseline(keywords: Record<string, string[]>): (text: string) => Record<string, string> {
  const phrases = Object.entries(keywords).map(
    ([feature, list]) => [feature, list.map((phrase) => stemmed(wordsOf(phrase)))] as const,
  );
  return (text) => {
    const scores = new Map<string, number>();
    for (const sentence of text.replaceAll("’", "'").split(/[.!?\n]+/)) {
      const words = wordsOf(sentence);
      const score = words.reduce((sum, word, at) => {
        const polarity = POLARITIES.get(word) ?? 0;
        const negated = polarity !== 0 && words.slice(Math.max(0, at - 3), at).some((before) => NEGATION.test(before));
        return sum + (negated ? -polarity : polarity);
      }, 0);
      const stems = stemmed(words);
      for (const [feature, list] of phrases) {
        if (list.some((phrase) => stems.includes(phrase))) scores.set(feature, (scores.get(feature) ?? 0) + score);
      }
    }
    return Object.fromEntries(
      [...scores].map(([feature, score]) => [feature, score > 0 ? "positive" : score < 0 ? "negative" : "neutral"]),
    );
  };
}
