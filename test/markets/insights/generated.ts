import Papa from "papaparse";
import { seededRandom } from "../../../lib/core/random.ts";
import { build } from "../indexing/support.ts";
import { historyOf } from "./support.ts";

const SAYINGS = {
  staff: ["The staff were friendly.", "The staff were rude."],
  cleanliness: ["The room was spotless.", "The room was filthy."],
  food: ["The breakfast was delicious.", "The breakfast was awful."],
  location: ["The location is perfect.", "The location is terrible."],
};
export const TOPICS = Object.keys(SAYINGS);
export const ASIDE = "We came by zeppelin.";

/** A market of these rows of reviews. Inns 0 and 1 are the portfolio, and no rule of the scope keeps them apart. */
export async function sourceOf(rows, reviews = {}) {
  const ids = [...new Set(rows.map(({ inn }) => inn))];
  const items = ids.map((id, at) => ({ id, name: `Inn ${id}`, price: 100 + at, owner: at < 2 ? "Ours" : id }));
  const built = await build({
    files: { "items.csv": Papa.unparse(items), "reviews.csv": Papa.unparse(rows.map((row, id) => ({ id, ...row }))) },
    reviews: { file: "reviews.csv", item: "inn", text: "text", id: "id", date: "date", rating: "stars", ...reviews },
    features: {
      price: { type: "numeric", better: "lower" },
      ...Object.fromEntries(TOPICS.map((topic) => [topic, { type: "opinion", fixed: topic === "location" }])),
      food: { type: "opinion", label: "meals" },
    },
    closest: {},
    portfolio: { owner: "Ours" },
  });
  return { market: built.market, history: await historyOf(built), excludeFor: () => [], finding: built.finding };
}

export const dayIn = (year, random) =>
  new Date(Date.UTC(year, 0, 1 + Math.floor(365 * random()))).toISOString().slice(0, 10);

/** Made-up reviews of inns that differ in their size, their faults, their bare ratings, and whether they got worse. */
export function generatedReviews(seed, inns = 14) {
  const random = seededRandom(seed);
  return Array.from({ length: inns }, (_, inn) => {
    const faults = TOPICS.map(() => random() ** 2);
    const bare = inn % 3 === 0 ? 0.8 * random() : 0;
    return Array.from({ length: Math.ceil(260 * random() ** 1.5) }, () => {
      const year = 2022 + Math.floor(4 * random());
      const drift = inn % 4 === 1 && year === 2025 ? 0.5 : 0;
      const sides = faults.map((fault) => Number(random() < fault + drift));
      const said = TOPICS.flatMap((topic, at) => (random() < 0.45 ? [SAYINGS[topic][sides[at]]] : []));
      return {
        inn: `i${inn}`,
        date: dayIn(year, random),
        stars: 5 - sides.reduce((sum, side) => sum + side),
        text: random() < bare ? "" : said.join(" ") || ASIDE,
        country: ["DE", "FR", "UK", ""][Math.floor(4 * random())],
        staff_mark: random() < 0.5 ? 5 - 3 * sides[0] : "",
        gym: random() < 0.3 ? 1 + Math.floor((inn % 2 ? 3 : 5) * random()) : "",
      };
    });
  }).flat();
}

export const DETAILS = { attributes: ["country"], marks: { staff: "staff_mark", gym: "gym" } };
