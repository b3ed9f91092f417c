import type { Sections } from "../../core/snapshot.ts";
import { storeTalk, storeVectors } from "../engine/closest/reviewed.ts";
import { keysIn, wordKey } from "../engine/closest/words.ts";
import { nest } from "../engine/columns/sections.ts";
import type { MarketInput } from "../engine/index.ts";
import { activityOf } from "./activity.ts";
import { drawItems } from "./draw-items.ts";
import type { MinedReviews } from "./mined-reviews.ts";
import type { Plan } from "./plan.ts";
import { TALK_SAMPLE, TalkModel } from "./talk.ts";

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
        const inNames = new Set(sample.flatMap((item) => keysIn(names[item])));
        // Reviewers write "vanilla", but "Acme": a word of a name that keeps its capital says which item, not what.
        model = TalkModel.learn(words, sample, (word) => {
          const key = wordKey(words.spellings[word]);
          return brandWords.has(key) || (inNames.has(key) && words.capitals[word] > 0);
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
