/* Softmax regression and a network with one hidden layer, by stochastic gradient descent in a seeded order. */

import { softmax } from "../../../lib/core/chances.ts";
import { seededRandom } from "../../../lib/core/random.ts";
import { corrected, forward, type Layer } from "../../../lib/markets/draft/roles/scorer.ts";

export interface Example {
  inputs: Float32Array;
  label: number;
}

function newLayer(inputs: number, outputs: number, draw: () => number): Layer {
  return Array.from({ length: inputs + 1 }, () => Float32Array.from({ length: outputs }, draw));
}

function descend(layer: Layer, inputs: Float32Array, errors: Float32Array, rate: number, decay: number): void {
  for (let from = 0; from <= inputs.length; from++) {
    const step = rate * (from < inputs.length ? inputs[from] : 1);
    if (step === 0) continue;
    const row = layer[from];
    for (let to = 0; to < errors.length; to++) row[to] -= step * errors[to] + rate * decay * row[to];
  }
}

/** Calls `learn` on drawn examples, at a rate that falls to nothing. */
function train<One>(examples: readonly One[], passes: number, learn: (example: One, pace: number) => void): void {
  const random = seededRandom(1);
  const steps = passes * examples.length;
  for (let step = 0; step < steps; step++) learn(examples[Math.floor(random() * examples.length)], 1 - step / steps);
}

export function fitSoftmax(examples: readonly Example[], classes: number, passes: number): Layer {
  const layer = newLayer(examples[0].inputs.length, classes, () => 0);
  train(examples, passes, ({ inputs, label }, pace) => {
    const errors = softmax(forward(layer, inputs));
    errors[label] -= 1;
    descend(layer, inputs, errors, 0.2 * pace, 0.0003);
  });
  return layer;
}

const UNITS = 96;
/** Real cells are messier than made-up ones, so the network learns with inputs missing and blurred. */
const [DROPOUT, NOISE] = [0.08, 0.25];

/** The first `classes` inputs are the heading's chances, which the network corrects. */
export function fitNetwork(examples: readonly Example[], classes: number, passes: number): [Layer, Layer] {
  const random = seededRandom(2);
  const hidden = newLayer(examples[0].inputs.length, UNITS, () => (random() - 0.5) / 3);
  const output = newLayer(UNITS, classes, () => (random() - 0.5) / 10);
  train(examples, passes, ({ inputs: exact, label }, pace) => {
    const inputs = exact.map((value) =>
      Math.abs(value) < 0.01 || random() < DROPOUT ? 0 : (value * (1 + NOISE * (2 * random() - 1))) / (1 - DROPOUT),
    );
    const units = forward(hidden, inputs).map((unit) => Math.max(0, unit));
    const errors = corrected(exact.subarray(0, classes), forward(output, units));
    errors[label] -= 1;
    const blame = units.map((unit, at) =>
      unit > 0 ? output[at].reduce((sum, weight, to) => sum + weight * errors[to], 0) : 0,
    );
    descend(output, units, errors, 0.015 * pace, 0.0005);
    descend(hidden, inputs, blame, 0.015 * pace, 0.0005);
  });
  return [hidden, output];
}

/** The stored form, which the scorer unpacks. */
export function pack(layer: Layer): { width: number; scale: number; bytes: string } {
  const values = layer.flatMap((row) => [...row]);
  const scale = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 127;
  const bytes = Int8Array.from(values, (value) => Math.round(value / scale));
  return { width: layer[0].length, scale, bytes: Buffer.from(bytes.buffer).toString("base64") };
}
