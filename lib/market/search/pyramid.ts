import type { Dominance } from "./dominance.ts";
import { Layers } from "./layers.ts";

export interface Pyramid {
  /** By row. 0 is the skyline. */
  layers: Uint32Array;
  /** By row: an item of the layer above that dominates it, or -1 on the skyline. */
  parents: Int32Array;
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
 * The search starts at the previous row's layer and widens its steps, since items of like reach lie at like depths.
 */
export function buildPyramid(dominance: Dominance, itemCount: number): Pyramid {
  const layers = new Uint32Array(itemCount);
  const parents = new Int32Array(itemCount).fill(-1);
  const built = new Layers(dominance, itemCount);
  for (let row = 0; row < itemCount; row++) {
    if (row > 0 && dominance.compare(row - 1, row) === 0) {
      layers[row] = layers[row - 1];
      parents[row] = parents[row - 1];
      continue;
    }
    built.select(row);
    let low = 0;
    let high = built.count;
    for (let probe = row > 0 ? layers[row - 1] : 0, step = 1; low < high; step *= 2) {
      if (probe < low || probe >= high) probe = (low + high) >> 1;
      const dominator = built.dominatorIn(probe);
      if (dominator < 0) {
        high = probe;
        probe -= step;
      } else {
        parents[row] = dominator;
        low = probe + 1;
        probe += step;
      }
    }
    layers[row] = low;
    built.addTo(low);
  }
  return { layers, parents };
}
