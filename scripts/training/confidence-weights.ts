import type { ConfidenceWeights } from "../../lib/markets/reviews/confidence.ts";
import type { CueWeights } from "../../lib/markets/reviews/cues.ts";
import { Reader } from "../../lib/markets/reviews/reader.ts";
import { SIGNALS, Signals } from "../../lib/markets/reviews/signals.ts";
import { Surroundings } from "../../lib/markets/reviews/surroundings.ts";
import { sameThing } from "./labelled-sets.ts";
import { CHECKED_THINGS, type Lesson } from "./lessons.ts";
import { type Example, fitWeights } from "./regression.ts";

const IMPORTANCE = { restaurants: 0.2, product: 1, own: 1.5 };
/** The product sets leave much plain praise without a label, so there it gets a bias of its own, which doesn't ship. */
const UNDER_LABELLED = SIGNALS.length;

export interface Remark extends Example {
  sign: number;
}

/** Each mention in a lesson, with whether its label agrees with the reader. `cues` must not have seen the lesson. */
export function remarksIn({ kind, spec, reviews }: Lesson, cues: CueWeights): Remark[] {
  const reader = new Reader(kind === "product" ? CHECKED_THINGS : spec, cues);
  const around = new Surroundings(reader);
  const signals = new Signals(reader, around);
  const { mentions, tokens } = reader;
  return reviews.flatMap((sentences) => {
    if (!reader.read({ text: sentences.map(({ text }) => text).join("\n") }).read) return [];
    reader.weigh();
    const remarks = new Map<number, Remark>();
    for (let mention = 0; mention < mentions.count; mention++) {
      const start = mentions.starts[mention];
      if (!around.survey(mention) || remarks.has(start)) continue;
      const { gold } = sentences[tokens.text.slice(0, tokens.starts[start]).split("\n").length - 1];
      const feature = reader.opinionFeatures[mentions.targets[mention]]?.name ?? "";
      const label = gold.get(feature) ?? [...gold].find(([term]) => sameThing(term, feature))?.[1];
      if (label === undefined && kind !== "product") continue;
      const sign = around.score < 0 ? -1 : 1;
      signals.measure(sign);
      remarks.set(start, {
        sign,
        cues: [...SIGNALS.keys(), UNDER_LABELLED],
        amounts: [...signals.values, Number(kind === "product" && sign > 0)],
        offset: 0,
        target: Number(label === (sign > 0 ? "positive" : "negative")),
        importance: IMPORTANCE[kind],
      });
    }
    return [...remarks.values()];
  });
}

export function fitConfidence(remarks: Remark[]): ConfidenceWeights {
  const side = (wanted: number) => {
    const examples = remarks.filter(({ sign }) => sign === wanted);
    const weights = fitWeights(examples, { passes: 20, fewestExamples: 1, ridge: 10, lasso: 0 });
    return Object.fromEntries(SIGNALS.map((name, at) => [name, weights.get(at) ?? 0]));
  };
  return { praise: side(1), complaint: side(-1) };
}
