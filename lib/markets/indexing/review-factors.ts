import type { Sections } from "../../core/snapshot.ts";
import { storeTalk, storeVectors } from "../engine/closest/reviewed.ts";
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
  { ids }: Plan,
  reviews: NonNullable<Plan["reviews"]>,
  mined: MinedReviews,
): ReviewFactors {
  let model: TalkModel | undefined;
  return {
    input: {
      talk(brandWords) {
        model = TalkModel.learn(mined.words(), drawItems(ids, reviews.counts, TALK_SAMPLE), brandWords);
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
