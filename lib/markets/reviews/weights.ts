import type { CueWeights } from "./cues.ts";
import trained from "./data/weights.json" with { type: "json" };

/** Written by `scripts/training/train-opinions.ts`, which lists the cues under each weight to keep the file small. */
export const TRAINED_WEIGHTS: CueWeights = Object.entries<string[]>(trained).flatMap(([weight, cues]) =>
  cues.map((cue) => [cue, Number(weight)] as const),
);
