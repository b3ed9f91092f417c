import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { logistic } from "../../lib/core/chances.ts";
import { mean } from "../../lib/core/sums.ts";
import { dot } from "../../lib/core/vectors.ts";
import { SIDES, type Side, signalsOf } from "../../lib/markets/reviews/chances.ts";
import { encodeText } from "../../lib/markets/reviews/encoding/clauses.ts";
import { createMiner, resolveSpec } from "../../lib/markets/reviews/index.ts";
import { languageModel } from "../../lib/platform/model/language-model.ts";
import { inPackage } from "../../lib/platform/package-root.ts";
import { featuresOf, type LabelledSet, readOwn } from "../evaluation/reviews/labelled-sets.ts";
import { fitWeights } from "./regression.ts";

/* Fits the chances of praise, complaint and mention on labelled reviews that trained no weights. Run it after training. */

const LABELS: Record<Side, string | undefined> = { praise: "positive", complaint: "negative", mention: undefined };
const examples: Record<Side, { signals: number[]; target: number }[]> = { praise: [], complaint: [], mention: [] };

/** Takes each sentence's likeliest clause for each topic, since the sentence is what a user is shown. */
async function collect(set: LabelledSet): Promise<void> {
  const miner = await createMiner(resolveSpec({ features: featuresOf(set) }), languageModel);
  for (const { text, labels } of set.reviews) {
    const clauses = await encodeText(languageModel, text);
    const candidates = clauses.flatMap((clause) =>
      [...miner.candidates(text, clause)].map(([need, candidate]) => ({ ...clause.sentence, need, candidate })),
    );
    for (const side of SIDES) {
      const scored = candidates
        .map((one) => ({ ...one, signals: signalsOf(one.candidate, side) }))
        .sort((a, b) => a.signals[1] - b.signals[1]);
      for (const { start, end, need, signals } of new Map(
        scored.map((one) => [`${one.start} ${one.need}`, one]),
      ).values()) {
        const said = labels.filter(
          (label) => label.topic === miner.needs[need].feature && label.start < end && label.end > start,
        );
        examples[side].push({
          signals,
          target: Number(said.some(({ polarity }) => polarity === (LABELS[side] ?? polarity))),
        });
      }
    }
  }
}

function fit(side: Side): number[] {
  const rows = examples[side].map(({ signals, target }) => ({
    cues: [...signals.keys()],
    amounts: signals,
    offset: 0,
    target,
    importance: 1,
  }));
  const fitted = fitWeights(rows, { passes: 200, fewestExamples: 1, ridge: 1, lasso: 0 });
  const weights = rows[0].cues.map((cue) => fitted.get(cue) ?? 0);
  const chances = examples[side].map(({ signals, target }) => ({ chance: logistic(dot(weights, signals)), target }));
  const shares = [0, 1, 2, 3, 4].map((fifth) =>
    mean(chances.filter(({ chance }) => Math.floor(5 * chance) === fifth).map(({ target }) => target)),
  );
  console.log(`${side}: by fifths of the chance, ${shares.map((share) => share.toFixed(2)).join(", ")} were right`);
  return weights;
}

for (const [at, set] of readOwn("calibration").entries()) {
  // Users give some topics a name alone.
  const topics = Object.entries(set.topics).map(([name, words], position) => [
    name,
    (at + position) % 4 === 0 ? [] : words,
  ]);
  await collect({ ...set, topics: Object.fromEntries(topics) });
}
const weights = createHash("sha256")
  .update(readFileSync(inPackage("models", "reader.onnx")))
  .digest("hex")
  .slice(0, 12);
const calibration = { weights, ...Object.fromEntries(SIDES.map((side) => [side, fit(side)])) };
writeFileSync(inPackage("lib", "markets", "reviews", "data", "calibration.json"), `${JSON.stringify(calibration)}\n`);
