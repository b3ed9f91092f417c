/*
 * A softmax layer reads each heading. A small network then corrects it by the column's cells and by the table's other
 * headings. `npm run train:drafts` fits the weights.
 */

import { LRUCache } from "lru-cache";
import { softmax } from "../../../core/chances.ts";
import { languageModel } from "../../../platform/model/language-model.ts";
import type { ColumnProfile } from "../profile.ts";
import { isPossible } from "./assign.ts";
import { cellFeatures, type Embedder, headingFeatures } from "./features.ts";
import { type Column, IDENTITY, ROLES, type Role, WRITING } from "./roles.ts";
import weights from "./weights.json" with { type: "json" };

/** A row of weights for each input, and a last one for the bias. */
export type Layer = Float32Array[];

export const DIRECTIONS = ["higher", "lower", "unknown"] as const;

export type Direction = (typeof DIRECTIONS)[number];

/** With a smaller chance than this, a heading's direction or fixedness is not stated. */
const CLEAR = 0.85;

/** Whether other columns have these roles tells what sort of table it is. */
const CONTEXT: (readonly Role[])[] = [WRITING, IDENTITY, ["reviewer"], ["rating", "date"], ["price", "feature"]];

/** The cells of each pair look alike, so a column that the cells leave unused has its heading's chance of the first. */
const LOOKALIKES: Role[][] = [
  ...WRITING.map((side): Role[] => [side, "aside"]),
  ["feature", "other"],
  ["date", "other"],
];

export function forward(layer: Layer, inputs: ArrayLike<number>): Float32Array {
  const outputs = layer[inputs.length].slice();
  for (let from = 0; from < inputs.length; from++) {
    if (inputs[from] !== 0) for (let to = 0; to < outputs.length; to++) outputs[to] += inputs[from] * layer[from][to];
  }
  return outputs;
}

/** A heading's chances among the roles that the column's cells allow. None of those is ruled out by the heading alone. */
export function priorOf(column: ColumnProfile, byHeading: Float32Array): Float32Array {
  const chances = byHeading.map((chance, role) =>
    isPossible(column, ROLES[role]) ? Math.log(chance + 0.001) : -Infinity,
  );
  return softmax(chances);
}

/** The network's inputs for one column: its prior, the other columns' claims to the same roles, and its cells. */
export function networkInputs(priors: readonly Float32Array[], at: number, cells: readonly number[]): number[] {
  const claims = ROLES.map((_, role) =>
    priors.reduce((best, prior, other) => (other === at ? best : Math.max(best, prior[role])), 0),
  );
  const context = CONTEXT.map((roles) => Math.max(...roles.map((role) => claims[ROLES.indexOf(role)])));
  return [...priors[at], ...claims.map((claim, role) => claim * Math.sqrt(priors[at][role])), ...context, ...cells];
}

export const corrected = (prior: Float32Array, outputs: Float32Array): Float32Array =>
  softmax(outputs.map((output, role) => output + Math.log(prior[role])));

/** Weights are stored at 8 bits, in base 64. */
function unpack({ width, scale, bytes }: (typeof weights)["headings"]): Layer {
  const values = Float32Array.from(new Int8Array(Buffer.from(bytes, "base64")), (value) => value * scale);
  return Array.from({ length: values.length / width }, (_, row) => values.subarray(row * width, (row + 1) * width));
}

const embeddings = new LRUCache<string, Float32Array>({ max: 10_000 });

/** A pile's tables share many headings, and an answered question drafts the same files again. */
export const rememberingModel: Embedder = {
  async embed(texts) {
    const found = new Map(texts.map((text) => [text, embeddings.get(text)]));
    const unknown = [...found.keys()].filter((text) => !found.get(text));
    for (const [at, vector] of (unknown.length > 0 ? await languageModel.embed(unknown) : []).entries()) {
      found.set(unknown[at], vector);
      embeddings.set(unknown[at], vector);
    }
    return texts.map((text) => found.get(text) as Float32Array);
  },
};

async function readHeadings(columns: readonly Pick<ColumnProfile, "name">[], stored: (typeof weights)["headings"]) {
  const layer = unpack(stored);
  const inputs = await headingFeatures(
    columns.map(({ name }) => name),
    rememberingModel,
  );
  return inputs.map((one) => softmax(forward(layer, one)));
}

/** Gives each column of a table its chances. None has a role yet. */
export async function scoreColumns(columns: readonly ColumnProfile[]): Promise<Column[]> {
  const [[praise, ...kinds], hidden, output] = [weights.concepts, weights.hidden, weights.output].map(unpack);
  const priors = (await readHeadings(columns, weights.headings)).map((chances, at) => priorOf(columns[at], chances));
  const byCells = await cellFeatures(columns, rememberingModel, { praise, kinds });
  return columns.map((column, at) => {
    const units = forward(hidden, networkInputs(priors, at, byCells[at])).map((unit) => Math.max(0, unit));
    const chances = corrected(priors[at], forward(output, units));
    for (const [used, unused] of LOOKALIKES.map((pair) => pair.map((role) => ROLES.indexOf(role)))) {
      const moved = chances[unused] * priors[at][used];
      chances[used] += moved;
      chances[unused] -= moved;
    }
    const entries = ROLES.map((role, index) => [role, chances[index]]);
    return { ...column, chances: Object.fromEntries(entries), role: "other" };
  });
}

/** What a feature's heading says: which way customers prefer it, and whether it is beyond an owner's power. */
export async function readMeasure(name: string): Promise<{ better: Direction; fixed: boolean }> {
  const [directions] = await readHeadings([{ name }], weights.directions);
  const [[fixed]] = await readHeadings([{ name }], weights.fixed);
  return { better: DIRECTIONS.find((_, at) => directions[at] >= CLEAR) ?? "unknown", fixed: fixed >= CLEAR };
}
