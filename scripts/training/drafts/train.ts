/* Fits the scorer of columns' roles, and writes lib/markets/draft/roles/weights.json. */

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { softmax } from "../../../lib/core/chances.ts";
import { seededRandom } from "../../../lib/core/random.ts";
import { normalised } from "../../../lib/core/vectors.ts";
import { wordsOf } from "../../../lib/markets/draft/headings.ts";
import { profileColumn } from "../../../lib/markets/draft/profile.ts";
import {
  type Concepts,
  cellFeatures,
  type Embedder,
  headingFeatures,
} from "../../../lib/markets/draft/roles/features.ts";
import { IDENTITY, ROLES } from "../../../lib/markets/draft/roles/roles.ts";
import {
  DIRECTIONS,
  type Direction,
  forward,
  networkInputs,
  priorOf,
} from "../../../lib/markets/draft/roles/scorer.ts";
import { memorySource, type Row, readTable } from "../../../lib/markets/tables/index.ts";
import { languageModel } from "../../../lib/platform/model/language-model.ts";
import { CELL_KINDS, Dice, LISTS } from "./cells.ts";
import {
  holdsReviews,
  isHeldOut,
  LAYOUTS,
  type LabelledColumn,
  type Layout,
  LOOSE_HEADINGS,
  lotOf,
  MEASURES,
  makeTable,
} from "./corpus.ts";
import { type Example, fitNetwork, fitSoftmax, pack } from "./fit.ts";
import phrases from "./phrases.json" with { type: "json" };

const TABLES_PER_LAYOUT = 6;
const FOLDS = 3;
const CACHE = new URL("../../../node_modules/.cache/draft-embeddings", import.meta.url);

const embeddings: Map<string, Float32Array> = existsSync(CACHE) ? deserialize(readFileSync(CACHE)) : new Map();
const model: Embedder = {
  async embed(texts) {
    const unknown = [...new Set(texts.filter((text) => !embeddings.has(text)))];
    for (const [at, vector] of (await languageModel.embed(unknown)).entries()) embeddings.set(unknown[at], vector);
    return texts.map((text) => embeddings.get(text) as Float32Array);
  },
};

const centre = (vectors: Float32Array[]) =>
  vectors[0].map((_, at) => vectors.reduce((sum, one) => sum + one[at], 0) / vectors.length);
const towards = (one: Float32Array, from: Float32Array) => normalised(one.map((value, at) => value - from[at]));

/** From half of each list, so that the made-up cells are not all nearer to their concept than real ones will be. */
async function findConcepts(): Promise<Concepts> {
  const [praise, complaint] = [phrases.praise.en, phrases.complaint.en];
  const { reply, about, person, business, product, kind, country, town, trip, line, platform, sentiment } = LISTS;
  const lists = [
    praise,
    complaint,
    reply,
    about,
    person,
    business,
    product,
    kind,
    country,
    town,
    trip,
    line,
    platform,
    sentiment,
  ];
  const centres: Float32Array[] = [];
  for (const list of lists) centres.push(centre(await model.embed(list.filter((_, at) => at % 2 === 0))));
  const [good, bad] = [centre(await model.embed(praise)), centre(await model.embed(complaint))];
  return { praise: towards(good, bad), kinds: centres.map((one) => towards(one, centre(centres))) };
}

const spoken = ({ heading }: { heading: string }) => wordsOf(heading).join(" ");
const layouts = LAYOUTS.filter(({ source }) => !isHeldOut(source));
const measures = MEASURES.filter(({ heading }) => !isHeldOut(heading));

/** A loose heading that only held-out sources have would give their answer away. */
const unseen = new Set(LAYOUTS.flatMap(({ columns }) => columns.map(spoken)));
for (const column of layouts.flatMap(({ columns }) => columns)) unseen.delete(spoken(column));
const loose = [
  ...LOOSE_HEADINGS,
  ...MEASURES.map(({ heading }): LabelledColumn => ({ heading, kind: "num", role: "feature" })),
].filter((column) => !unseen.has(spoken(column)));

const inputsOf = async (heading: string) => (await headingFeatures([heading], model))[0];
const foldOf = (source: string) => Math.floor(lotOf(source) / 4) % FOLDS;

const headings: (Example & { fold: number })[] = [];
for (const { source, columns } of [
  ...layouts,
  ...loose.map((column) => ({ source: column.heading, columns: [column] })),
]) {
  for (const { heading, role } of columns)
    headings.push({ inputs: await inputsOf(heading), label: ROLES.indexOf(role), fold: foldOf(source) });
}
// The network must learn how far to trust the headings of a source that the first layer has not seen.
const blindLayers = Array.from({ length: FOLDS }, (_, fold) =>
  fitSoftmax(
    headings.filter((one) => one.fold !== fold),
    ROLES.length,
    7,
  ),
);

const catalogues = layouts.filter((layout) => !holdsReviews(layout));

/** Scrapers drop and reorder columns, and call them otherwise, or nothing at all. */
function varied(layout: Layout, dice: Dice): Layout {
  const [dropped, renamed, unnamed] = [
    dice.pick([0, 0.2, 0.5]),
    dice.pick([0, 0.2, 0.5]),
    dice.pick([0, 0, 0, 0, 0, 0, 0, 0.15, 0.15, 1]),
  ];
  const kept = layout.columns.filter(({ role }) => ["text", "liked", "name"].includes(role) || !dice.chance(dropped));
  const taken = new Set(kept.map(spoken));
  // Some repeat a catalogue's columns beside each review.
  for (const column of dice.chance(0.2)
    ? dice.pick(catalogues.filter(({ source }) => foldOf(source) === foldOf(layout.source))).columns
    : []) {
    const isNew =
      !taken.has(spoken(column)) && (column.role === "other" || !kept.some(({ role }) => role === column.role));
    if (isNew && CELL_KINDS[column.kind].isItems && !IDENTITY.includes(column.role)) kept.push(column);
    taken.add(spoken(column));
  }
  const columns = (dice.chance(0.3) ? dice.some(kept, kept.length) : kept).map((column, at) => {
    if (dice.chance(unnamed))
      return {
        ...column,
        heading: dice.pick([`column ${at + 1}`, `field${at}`, "abcdefghijklmnopqrstuvwxyz"[at] ?? `v${at}`]),
      };
    const others = loose.filter(
      (other) =>
        other.kind === column.kind && foldOf(other.heading) === foldOf(layout.source) && !taken.has(spoken(other)),
    );
    const other = others.length > 0 && dice.chance(renamed) ? dice.pick(others) : column;
    taken.add(spoken(other));
    const hasUnit = other.kind === "num" && dice.chance(0.15) && !other.heading.includes("(");
    return hasUnit ? { ...other, heading: `${other.heading} (${other.heading.length % 2 ? "mg" : "cm"})` } : other;
  });
  return { ...layout, columns };
}

const concepts = await findConcepts();
const dice = new Dice(seededRandom(1));
const examples: Example[] = [];
for (const layout of layouts.flatMap((one) => Array.from({ length: TABLES_PER_LAYOUT }, () => varied(one, dice)))) {
  if (layout.columns.length < 2) continue;
  const table = await readTable(memorySource("made-up.csv", makeTable(layout, dice.between(0, 1e9)).csv));
  const rows: Row[] = [];
  for await (const batch of table.batches()) rows.push(...batch);
  if (table.columns.length !== layout.columns.length || rows.length === 0) continue;
  const columns = table.columns.map((_, at) => profileColumn(table, at, rows));
  const byCells = await cellFeatures(columns, model, concepts);
  const blind = blindLayers[foldOf(layout.source)];
  const priors = (await headingFeatures(table.columns, model)).map((inputs, at) =>
    priorOf(columns[at], softmax(forward(blind, inputs))),
  );
  for (const [at, { role }] of layout.columns.entries()) {
    const label = ROLES.indexOf(role);
    if (priors[at][label] > 0)
      examples.push({ inputs: Float32Array.from(networkInputs(priors, at, byCells[at])), label });
  }
}

const measured = await Promise.all(
  measures.map(async (measure) => ({ ...measure, inputs: await inputsOf(measure.heading) })),
);
mkdirSync(new URL(".", CACHE), { recursive: true });
writeFileSync(CACHE, serialize(embeddings));

const [hidden, output] = fitNetwork(examples, ROLES.length, 12);
const layers = {
  concepts: [concepts.praise, ...concepts.kinds],
  headings: fitSoftmax(headings, ROLES.length, 7),
  hidden,
  output,
  directions: fitSoftmax(
    measured.map(({ inputs, better }) => ({ inputs, label: DIRECTIONS.indexOf(better as Direction) })),
    DIRECTIONS.length,
    12,
  ),
  fixed: fitSoftmax(
    measured.map(({ inputs, fixed }) => ({ inputs, label: fixed ? 0 : 1 })),
    2,
    12,
  ),
};
const packed = Object.fromEntries(Object.entries(layers).map(([name, layer]) => [name, pack(layer)]));
writeFileSync(
  new URL("../../../lib/markets/draft/roles/weights.json", import.meta.url),
  `${JSON.stringify(packed, null, 2)}\n`,
);
console.log(
  `Fitted on ${headings.length} headings and ${examples.length} columns, from ${layouts.length} of ${LAYOUTS.length} layouts.`,
);
