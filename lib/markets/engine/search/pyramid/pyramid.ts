import type { Dominance } from "./dominance.ts";
import { BATCH_ITEMS, Layers } from "./layers.ts";

export interface Pyramid {
  /** By row. 0 is the skyline. */
  layers: Uint32Array;
  /** By row: an item of the layer above that dominates it, or -1 on the skyline. */
  parents: Int32Array;
}

/** The search for one item's layer: steps that widen from a guess, and then halving. */
class Bisection {
  row = 0;
  /** The layer is at least this, and `parent` is a dominator in the layer above. */
  low = 0;
  parent = -1;
  probe = 0;
  private high = 0;
  private step = 1;

  /** Starts over for another row. */
  take(row: number): this {
    this.row = row;
    this.low = 0;
    this.parent = -1;
    return this;
  }

  get open(): boolean {
    return this.low < this.high;
  }

  start(guess: number, layerCount: number): void {
    this.high = layerCount;
    this.probe = Math.min(guess, layerCount - 1);
    this.step = 1;
  }

  /** Takes the dominator that was found in the probed layer, or -1. */
  learn(dominator: number): void {
    if (dominator < 0) {
      this.high = this.probe;
      this.probe -= this.step;
    } else {
      this.parent = dominator;
      this.low = this.probe + 1;
      this.probe += this.step;
    }
    this.step *= 2;
    if (this.probe < this.low || this.probe >= this.high) this.probe = (this.low + this.high) >> 1;
  }
}

/**
 * Builds the skyline pyramid in one pass over rows that come dominators first, with equal rows side by side.
 *
 * An item's layer is the first that holds no dominator of it. Every layer above holds one and none below does, so the
 * layer can be found by bisection:
 *
 *   layer 0   A(9,8)   B(6,9)       placing F(4,5):
 *               |        |            layer 1 has D, which dominates it: look lower
 *   layer 1   C(8,4)   D(5,7)         layer 2 has only E, which does not: stop
 *               |        :
 *   layer 2   E(7,2)   F(4,5)       F joins layer 2, linked from D
 *
 * Rows go in batches. A whole batch is first placed against all earlier ones, which reads the big bitsets once for
 * thousands of rows. Then each row in turn sinks further if a row of its own batch dominates it.
 */
export function buildPyramid(dominance: Dominance, itemCount: number): Pyramid {
  const layers = new Uint32Array(itemCount);
  const parents = new Int32Array(itemCount).fill(-1);
  const built = new Layers(dominance, itemCount);
  const pool = Array.from({ length: Math.min(BATCH_ITEMS, itemCount) }, () => new Bisection());
  for (let first = 0; first < itemCount; first += BATCH_ITEMS) {
    const end = Math.min(itemCount, first + BATCH_ITEMS);
    // A row that equals the one before it takes the same place, and needs no search.
    const searches: Bisection[] = [];
    for (let row = first; row < end; row++) {
      if (row === 0 || dominance.compare(row - 1, row) !== 0) searches.push(pool[searches.length].take(row));
    }
    const usualLayer = layers.slice(Math.max(0, first - 63), first).sort()[31] ?? 0;
    placeAgainstEarlier(built, searches, usualLayer);
    for (let row = first, next = 0; row < end; row++) {
      const search = searches.at(next)?.row === row ? searches[next++] : undefined;
      if (search) placeInBatch(built, search);
      layers[row] = search ? search.low : layers[row - 1];
      parents[row] = search ? search.parent : parents[row - 1];
    }
  }
  return { layers, parents };
}

function placeAgainstEarlier(built: Layers, searches: Bisection[], guess: number): void {
  built.sortIntoSublists();
  for (const search of searches) {
    built.prepare(search.row);
    search.start(guess, built.count);
  }
  for (let open = searches.filter((search) => search.open); open.length > 0; ) {
    built.askAll(open);
    for (const search of open) search.learn(built.answer(search.row));
    open = open.filter((search) => search.open);
  }
}

function placeInBatch(built: Layers, search: Bisection): void {
  for (search.start(search.low, built.count); search.open; search.learn(built.answer(search.row))) {
    built.askInBatch(search.row, search.probe);
  }
  built.add(search.row, search.low);
}
