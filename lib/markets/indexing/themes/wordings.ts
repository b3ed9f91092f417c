import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { NO_ITEM } from "../../engine/tally.ts";
import { MAX_WORDINGS } from "../../insights/limits.ts";
import { vectorAt } from "../../insights/themes/theme-files.ts";
import { stored } from "../../reviews/encoding/stored-vectors.ts";
import type { SpokenNeed } from "../../reviews/index.ts";
import type { Wording } from "../../reviews/themes/find-themes.ts";
import type { PlannedReviews } from "../assemble/write-history.ts";
import { GrowableArray } from "../growable-array.ts";
import type { OpenPart } from "../mine/parts.ts";
import { CUSTOMER } from "../read-reviews/distinct-reviews.ts";

/** A rare complaint matters more than rare praise, so praise gets this share of MAX_WORDINGS. */
const PRAISE_SHARE = 0.25;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Calls `visit` for each remark that judges, in the reviews that some item shows. A shared review comes once. */
function eachJudging(
  part: OpenPart,
  { perReview }: PlannedReviews,
  visit: (remark: number, review: number) => void,
): void {
  const { first, remarkStarts, remarkSigns } = part;
  for (let review = 0; review + 1 < remarkStarts.length; review++) {
    if (perReview.items[first + review] === NO_ITEM || !(perReview.flags[first + review] & CUSTOMER)) continue;
    for (let remark = remarkStarts[review]; remark < remarkStarts[review + 1]; remark++)
      if (remarkSigns[remark] !== 0) visit(remark, review);
  }
}

/** Priority sampling by the keys' hashes: the more uses, the likelier, and the same in any order of the reviews. */
function drawKeys(keys: Uint32Array, most: number): number[] {
  keys.sort();
  const [distinct, priorities] = [new GrowableArray(Uint32Array), new GrowableArray(Float64Array)];
  for (let first = 0, end = 1; first < keys.length; first = end++) {
    while (keys[end] === keys[first]) end++;
    distinct.push(keys[first]);
    priorities.push(keys[first] / (end - first));
  }
  const bar = priorities.finish().sort()[most] ?? Number.POSITIVE_INFINITY;
  return [...distinct.finish().filter((_, at) => priorities.array[at] < bar)];
}

/** The language of the most remarks. */
function mainLanguage(counts: Map<number, number>): number {
  counts.delete(0);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 0;
}

/** A bounded sample of the ways in which the reviews praise and complain, in an order that their hashes decide. */
export async function sampleWordings(
  planned: PlannedReviews,
  parts: readonly OpenPart[],
  needs: readonly SpokenNeed[],
): Promise<Wording[]> {
  const [complaints, praise] = [new GrowableArray(Uint32Array), new GrowableArray(Uint32Array)];
  const languages = new Map<number, number>();
  for (const part of parts) {
    eachJudging(part, planned, (remark, review) => {
      (part.remarkSigns[remark] < 0 ? complaints : praise).push(part.remarkKeys[remark]);
      languages.set(part.languages[review], (languages.get(part.languages[review]) ?? 0) + 1);
    });
  }
  const main = mainLanguage(languages);
  const keys = [
    ...drawKeys(complaints.finish(), MAX_WORDINGS),
    ...drawKeys(praise.finish(), PRAISE_SHARE * MAX_WORDINGS),
  ];
  const blank = () => ({
    ...{ text: "", sign: 0, uses: 0, inMain: 0, opening: 0, confidence: 0, generality: 0 },
    topics: new Map<string, number>(),
    sum: new Float32Array(TOKEN_DIMENSIONS),
  });
  const sums = new Map(keys.map((key) => [key, blank()]));

  for (const part of parts) {
    const vectors = await part.vectors();
    const { remarkPlaces, remarkScores, remarkNeedStarts, textStarts } = part;
    eachJudging(part, planned, (remark, review) => {
      const total = sums.get(part.remarkKeys[remark]);
      if (!total) return;
      const [line, start, end] = remarkPlaces.subarray(3 * remark, 3 * remark + 3);
      const lines = decoder.decode(part.text.subarray(textStarts[review], textStarts[review + 1])).split("\n");
      const text = lines[line].slice(start, end);
      // Of the spellings of one wording, the last by code unit has the fewest capitals.
      if (text > total.text) total.text = text;
      total.sign = part.remarkSigns[remark];
      total.uses++;
      total.inMain += Number(part.languages[review] === main);
      total.opening += Number(start === 0);
      total.confidence += remarkScores[2 * remark];
      total.generality += remarkScores[2 * remark + 1];
      for (const need of part.remarkNeeds.subarray(remarkNeedStarts[remark], remarkNeedStarts[remark + 1]))
        total.topics.set(needs[need].feature, (total.topics.get(needs[need].feature) ?? 0) + 1);
      const vector = vectorAt(vectors, remark);
      for (let at = 0; at < TOKEN_DIMENSIONS; at++) total.sum[at] += vector[at];
    });
  }
  return Array.from(sums.values(), ({ sum, inMain, opening, confidence, generality, ...wording }) => ({
    ...wording,
    isInMainLanguage: 2 * inMain >= wording.uses,
    opensSentence: 2 * opening >= wording.uses,
    confidence: confidence / (255 * wording.uses),
    generality: generality / (255 * wording.uses),
    meaning: stored(sum),
  }));
}
