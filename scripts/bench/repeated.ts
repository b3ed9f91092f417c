import { seededRandom } from "../../lib/core/random.ts";
import { listAt, packLists } from "../../lib/markets/engine/columns/sections.ts";
import type { FeatureCells, MarketInput, RuleColumn } from "../../lib/markets/engine/index.ts";
import { factorFeatures, placeColumns } from "../../lib/markets/market-file/closest.ts";

/** `dense` puts every copy in the one region. `tiled` gives each a region of its own, side by side. */
export type Layout = "dense" | "tiled";

/** About a kilometre either way, and a tenth of the price. */
const JITTER = { degrees: 0.01, price: 0.1 };
const TILE_DEGREES = { lat: 1.5, lon: 2.5 };

/**
 * A market of `count` items made of copies of a real one, each a little moved and repriced, and with owners of its
 * own. A copy has its original's reviews, as they were mined.
 */
export function repeated(input: MarketInput, count: number, layout: Layout): MarketInput {
  const { definition, ids } = input;
  const random = seededRandom(count);
  const either = (most: number) => (2 * random() - 1) * most;
  const originals = Array.from({ length: count }, (_, row) => row % ids.length);
  const copyOf = (row: number) => Math.floor(row / ids.length);
  const each = <Value>(values: ArrayLike<Value>) => originals.map((original) => values[original]);
  const side = Math.ceil(Math.sqrt(count / ids.length));
  const tiles = { lat: (copy: number) => copy % side, lon: (copy: number) => Math.floor(copy / side) };
  const place = placeColumns(definition);

  function cellsOf(name: string, cells: FeatureCells): FeatureCells {
    switch (cells.type) {
      case "binary":
        return { ...cells, flags: Uint8Array.from(each(cells.flags)) };
      case "ordinal":
        return { ...cells, positions: Uint16Array.from(each(cells.positions)) };
      case "opinion":
        return {
          ...cells,
          mentions: Uint32Array.from(each(cells.mentions)),
          positive: Uint32Array.from(each(cells.positive)),
        };
      case "numeric": {
        const jitter = factorFeatures(definition).price.includes(name) ? JITTER.price : 0;
        return { ...cells, numbers: Float64Array.from(each(cells.numbers), (value) => value * (1 + either(jitter))) };
      }
      case "categorical": {
        const lists = { starts: cells.starts, entries: cells.codes };
        const { starts, entries } = packLists(each(ids.map((_, row) => listAt(lists, row))));
        return { ...cells, starts, codes: entries as Uint32Array };
      }
    }
  }

  function columnOf(name: string, { text, numbers }: RuleColumn): RuleColumn {
    const axis = name === place?.lat ? "lat" : name === place?.lon ? "lon" : undefined;
    const shift = (row: number) =>
      axis ? either(JITTER.degrees) + (layout === "tiled" ? TILE_DEGREES[axis] * tiles[axis](copyOf(row)) : 0) : 0;
    const copies = Array.from({ length: copyOf(count - 1) + 1 }, (_, copy) => copy);
    return {
      numbers: numbers && Float64Array.from(each(numbers), (value, row) => value + shift(row)),
      text: text && {
        values: copies.flatMap((copy) => text.values.map((value) => `${value}-${copy}`)),
        codes: Int32Array.from(each(text.codes), (code, row) =>
          code < 0 ? code : code + copyOf(row) * text.values.length,
        ),
      },
    };
  }

  function vectorsOf(vectors: Float32Array): Float32Array {
    return new Float32Array((count * vectors.length) / ids.length).map((_, at) => vectors[at % vectors.length]);
  }

  return {
    definition,
    tally: input.tally,
    ids: originals.map((original, row) => `${ids[original]}-${copyOf(row)}`),
    names: input.names && each(input.names),
    about: input.about && each(input.about),
    reviewCounts: input.reviewCounts && Uint32Array.from(each(input.reviewCounts)),
    cells: new Map(Array.from(input.cells, ([name, cells]) => [name, cellsOf(name, cells)])),
    columns: new Map(Array.from(input.columns ?? [], ([name, column]) => [name, columnOf(name, column)])),
    activity: input.activity && vectorsOf(input.activity),
    talk(brandWords) {
      const talk = input.talk?.(brandWords);
      const favourites = talk && packLists(each(ids.map((_, row) => listAt(talk.favourites, row))));
      return talk && favourites && { ...talk, vectors: vectorsOf(talk.vectors), favourites };
    },
  };
}
