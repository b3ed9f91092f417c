import { buildIndex, openMarket, ruleColumns, SegmentTally } from "../../../lib/markets/engine/index.ts";
import { marketDefinitionSchema } from "../../../lib/markets/market-file/definition.ts";

/*
 * A market written out as plain objects:
 *
 *   items:    { id, name?, url?, ...cells }, a cell being a number, a boolean, a level, text, a list, or null
 *   reviews:  { item, needs: ["price", "amenities=pool"], positive: ["staff"] }
 *   segments: [["parking + price<=120", 250]]
 */

function cellsOf(name, feature, { items, reviews = [] }) {
  const { type } = feature;
  const cells = items.map((item) => item[feature.column ?? name] ?? null);
  if (type === "binary") return { type, flags: Uint8Array.from(cells, (cell) => Number(cell === true)) };
  if (type === "numeric") return { type, numbers: Float64Array.from(cells, (cell) => cell ?? Number.NaN) };
  if (type === "ordinal") return { type, positions: Uint16Array.from(cells, (c) => feature.levels.indexOf(c) + 1) };
  if (type === "opinion") {
    const count = (list) =>
      Uint32Array.from(items, ({ id }) => reviews.filter((r) => r.item === id && r[list]?.includes(name)).length);
    return { type, mentions: count("needs"), positive: count("positive") };
  }
  const sets = cells.map((cell) => [cell ?? []].flat());
  const values = [...new Set(sets.flat())];
  const starts = [0];
  for (const set of sets) starts.push(starts.at(-1) + set.length);
  return {
    type,
    values,
    starts: Uint32Array.from(starts),
    codes: Uint32Array.from(sets.flat(), (v) => values.indexOf(v)),
  };
}

function columnOf({ name, text, numbers }, items) {
  const cells = items.map((item) => item[name] ?? null);
  const values = [...new Set(cells.filter((cell) => cell !== null).map(String))];
  return {
    text: text
      ? { values, codes: Int32Array.from(cells, (c) => (c === null ? -1 : values.indexOf(String(c)))) }
      : undefined,
    numbers: numbers ? Float64Array.from(cells, (cell) => cell ?? Number.NaN) : undefined,
  };
}

export function tallyOf(definition, items, reviews) {
  const tally = new SegmentTally(definition);
  for (const { item, needs } of reviews) {
    const mentions = needs.map((need) => need.split("=")).map(([feature, value]) => ({ feature, value }));
    tally.add(
      mentions,
      items.findIndex(({ id }) => id === item),
    );
  }
  return tally;
}

export function inputOf(plain) {
  const { items, reviews = [], segments = [], variants = [], ...rest } = plain;
  const definition = marketDefinitionSchema.parse({
    market: "test",
    items: { file: "items.csv", id: "id" },
    reviews: { file: "reviews.csv", item: "item", text: "text" },
    ...rest,
  });
  const rowOf = (id) => items.findIndex((item) => item.id === id);
  return {
    definition,
    ids: items.map(({ id }) => id),
    names: items.map(({ name }) => name ?? ""),
    urls: items.map(({ url }) => url ?? ""),
    cells: new Map(Object.entries(definition.features).map(([name, feature]) => [name, cellsOf(name, feature, plain)])),
    columns: new Map(ruleColumns(definition).map((column) => [column.name, columnOf(column, items)])),
    reviewCounts: Uint32Array.from(items, ({ id }) => reviews.filter(({ item }) => item === id).length),
    variants: variants.map((group) => group.map(rowOf)),
    tally: tallyOf(definition, items, reviews),
    segmentRows: segments.map(([needs, customers], at) => ({
      needs,
      customers,
      place: { file: "searches.csv", row: at + 2 },
    })),
  };
}

export const marketOf = (plain) => openMarket(buildIndex(inputOf(plain)));

export const idsOf = ({ competitors }) => competitors.map(({ id }) => id);

const binary = { type: "binary" };

/** Tables 1 and 2 of the paper. */
export const PAPER_HOTELS = {
  features: { bar: binary, breakfast: binary, gym: binary, parking: binary, pool: binary, wifi: binary },
  items: [
    { id: "Hilton", bar: true, gym: true, parking: true, pool: true, wifi: true },
    { id: "Marriot", bar: true, breakfast: true, parking: true, pool: true, wifi: true },
    { id: "Westin", breakfast: true, gym: true, parking: true, wifi: true },
  ],
  segments: [
    ["parking + wifi", 100],
    ["parking", 50],
    ["wifi", 60],
    ["gym + wifi", 120],
    ["breakfast + parking", 250],
    ["gym + bar + breakfast", 80],
  ],
};
