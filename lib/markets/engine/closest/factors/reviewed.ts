import type { Sections } from "../../../../core/snapshot.ts";
import { listed, quoted } from "../../../../core/wording.ts";
import { type Lists, listAt, nest, unnest } from "../../columns/sections.ts";
import { Strings, storeStrings } from "../../columns/strings.ts";
import type { Talk } from "../../input.ts";
import type { Items } from "../../items.ts";
import { FEW_REVIEWS } from "./amounts.ts";
import type { Factor, Phrase } from "./factor.ts";

/* The factors that come from an item's reviews, each as a vector of length 1 or less: talk and activity. */

/** The log-likeness lost between two items whose vectors have nothing in common. */
const TALK_STRENGTH = 1.2;
const ACTIVITY_STRENGTH = 1.5;
/** Vectors are stored as whole numbers, in these parts of 1, and rounded down so that none grows longer than 1. */
const STEPS = 2 ** 14;
const WORDS_NAMED = 2;

export const storeVectors = (vectors: Float32Array): Sections => ({
  vectors: new Int16Array(vectors.map((value) => value * (STEPS - 1))),
});

export const storeTalk = ({ vectors, words, favourites }: Talk): Sections => ({
  ...storeVectors(vectors),
  ...nest("words", storeStrings(words)),
  ...nest("favourites", favourites),
});

function vectorFactor(
  items: Items,
  { vectors }: Sections,
  strength: number,
  phrase: (product: number, row: number, rival: number) => Phrase,
): Omit<Factor, "about" | "unknown"> {
  const width = vectors.length / items.count;
  const values = new Float32Array(vectors).map((value) => value / STEPS);
  const known = new Uint8Array(items.count);
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) known[Math.floor(at / width)] = 1;
  for (let row = 0; row < known.length; row++) if (!known[row]) values.fill(Number.NaN, row * width, (row + 1) * width);
  const axes = { values, width, loss: (spread: number) => strength * spread };
  const likenessOf = (product: number) => Math.exp(strength * (Math.min(1, product) - 1));
  return {
    axes,
    knows: (row) => known[row] === 1,
    compare({ row }) {
      if (row === undefined || !known[row]) return undefined;
      const own = values.subarray(row * width, (row + 1) * width);
      function productWith(rival: number): number {
        let sum = 0;
        for (let axis = 0; axis < width; axis++) sum += own[axis] * values[rival * width + axis];
        return sum;
      }
      return {
        likeness: (rival) => likenessOf(productWith(rival)),
        bound(tree) {
          const boxes = tree.boxes(axes);
          const squares = productWith(row);
          // Two bounds: the best corner of the box, and the nearest point of it, since no vector is longer than 1.
          return (node) => {
            let [corner, apart] = [0, 0];
            for (let axis = 0, at = 2 * node * width; axis < width; axis++, at += 2) {
              const value = own[axis];
              const low = boxes[at];
              const high = boxes[at + 1];
              corner += value * (value < 0 ? low : high);
              const gap = value < low ? low - value : value > high ? value - high : 0;
              apart += gap * gap;
            }
            return likenessOf(Math.min(corner, (squares + 1 - apart) / 2)) || 0;
          };
        },
        phrase(rival) {
          const isThin = Math.min(items.reviews(row), items.reviews(rival)) < FEW_REVIEWS;
          return { ...phrase(productWith(rival), row, rival), estimate: isThin };
        },
      };
    },
  };
}

export function talkFactor(items: Items, sections: Sections): Factor {
  const words = new Strings(unnest("words", sections));
  const favourites = unnest<Lists>("favourites", sections);
  return {
    about: "Whether their reviewers talk of the same things.",
    unknown: "too few reviews to compare what they say",
    ...vectorFactor(items, sections, TALK_STRENGTH, (product, row, rival) => {
      if (product < 0.1) return { text: "their reviewers talk of different things", against: true };
      const theirs = listAt(favourites, rival);
      const shared = Array.from(listAt(favourites, row)).filter((word) => theirs.includes(word));
      if (shared.length === 0) {
        return { text: `their reviewers talk of ${product < 0.4 ? "some of" : "much"} the same things` };
      }
      // "Scratch" says no more after "scratches".
      const apart = shared
        .map((word) => words.at(word))
        .filter((word, at, all) => all.findIndex((other) => other.startsWith(word.slice(0, 3))) === at);
      const named = listed(apart.slice(0, WORDS_NAMED).map((word) => quoted(word)));
      return { text: `reviewers of both talk of ${named}`, telling: true };
    }),
  };
}

export function activityFactor(items: Items, sections: Sections): Factor {
  return {
    about: "Whether they were in business at the same time, by the dates of their reviews.",
    unknown: "no dated reviews to compare",
    ...vectorFactor(items, sections, ACTIVITY_STRENGTH, (product) => {
      if (product < 0.4) return { text: "reviewed mostly at other times", telling: true };
      return { text: `reviewed ${product < 0.8 ? "partly " : ""}over the same period` };
    }),
  };
}
