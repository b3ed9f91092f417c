import type { Sections } from "../../../core/snapshot.ts";
import { storeTalk, storeVectors } from "../../engine/closest/factors/reviewed.ts";
import { keysIn, wordKey } from "../../engine/closest/factors/words.ts";
import { nest } from "../../engine/columns/sections.ts";
import type { MarketInput } from "../../engine/index.ts";
import phrases from "../../reviews/data/phrases.json" with { type: "json" };
import { drawItems } from "../assemble/draw-items.ts";
import type { MinedReviews } from "../assemble/mined-reviews.ts";
import type { Plan } from "../plan.ts";
import { activityOf } from "./activity.ts";
import { TALK_SAMPLE, TalkModel } from "./talk.ts";

const VAGUE = new Set(phrases.vagueWords.map(wordKey));
/** A word in this share of the names says what every item is: "digital", among cameras. */
const IN_MANY_NAMES = 0.4;

export interface ReviewFactors {
  input: Pick<MarketInput, "talk" | "activity">;
  /** The same factors for some items, as an index stores them, without the reviews that have 1 in `skipped`. */
  without(skipped: Uint8Array, wanted: ReadonlySet<number>): Sections;
}

/** The factors of the closest ranking that come from reviews. */
export function reviewFactors(
  { ids, names = ids }: Plan,
  reviews: NonNullable<Plan["reviews"]>,
  mined: MinedReviews,
): ReviewFactors {
  let model: TalkModel | undefined;
  return {
    input: {
      talk(brandWords) {
        const words = mined.words();
        const sample = drawItems(ids, reviews.counts, TALK_SAMPLE);
        const inNames = new Map<string, number>();
        for (const key of sample.flatMap((item) => keysIn(names[item]))) inNames.set(key, (inNames.get(key) ?? 0) + 1);
        const keyOf = (word: number) => wordKey(words.spellings[word]);
        model = TalkModel.learn(words, sample, {
          // Reviewers write "vanilla", but "Acme": a word of a name that keeps its capital says which item, not what.
          isName: (word) => brandWords.has(keyOf(word)) || (inNames.has(keyOf(word)) && words.capitals[word] > 0),
          // A word that is mostly written with a capital may be a person's name.
          isDull: (word) =>
            words.capitals[word] >= 0 ||
            VAGUE.has(keyOf(word)) ||
            (inNames.get(keyOf(word)) ?? 0) > IN_MANY_NAMES * sample.length,
        });
        return model?.talk(ids.length);
      },
      activity: activityOf(reviews.perReview, ids.length),
    },
    without(skipped, wanted) {
      const activity = activityOf(reviews.perReview, ids.length, skipped);
      return {
        ...(model && nest("talk", storeTalk(model.talk(ids.length, { wanted, skipped })))),
        ...(activity && nest("activity", storeVectors(activity))),
      };
    },
  };
}
