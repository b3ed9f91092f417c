import { sharesByNode } from "../scoring/prefix-tree.ts";
import type { Search } from "./search.ts";
import { listableRows, type Slice, slicesOf } from "./slices.ts";

/** A slice's items, grouped by their values on some needs, with each group's product of those values. */
class Grouping {
  readonly groups: Uint32Array;
  readonly coverages: Float64Array;
  groupCount = 1;
  private readonly lastValues: Float64Array;
  private readonly lastParts: Uint32Array;

  constructor(itemCount: number) {
    this.groups = new Uint32Array(itemCount);
    this.coverages = new Float64Array(itemCount).fill(1);
    this.lastValues = new Float64Array(itemCount);
    this.lastParts = new Uint32Array(itemCount);
  }

  /** Becomes the parent's groups, split by one more need. Equal values come together, so a new one starts a part. */
  split(parent: Grouping, values: Float64Array, byValue: Uint32Array): void {
    const { groups, coverages, lastValues, lastParts } = this;
    let groupCount = 0;
    lastValues.fill(-1, 0, parent.groupCount);
    for (let place = 0; place < byValue.length; place++) {
      const index = byValue[place];
      const group = parent.groups[index];
      if (lastValues[group] !== values[index]) {
        lastValues[group] = values[index];
        lastParts[group] = groupCount;
        coverages[groupCount++] = parent.coverages[group] * values[index];
      }
      groups[index] = lastParts[group];
    }
    this.groupCount = groupCount;
  }
}

/** The places in a column, with those of equal values side by side. */
function gatherEqual(column: Float64Array): Uint32Array {
  const places = new Map<number, number[]>();
  for (let place = 0; place < column.length; place++) {
    const equal = places.get(column[place]);
    if (equal) equal.push(place);
    else places.set(column[place], [place]);
  }
  const gathered = new Uint32Array(column.length);
  let next = 0;
  for (const equal of places.values()) for (const place of equal) gathered[next++] = place;
  return gathered;
}

/** Each item's overlap, to within rounding. Segments that begin with the same needs share the work of grouping. */
function sumByGroups(search: Search, { rows, common }: Slice): Float64Array {
  const { arrays, scorer, table } = search.market;
  const count = rows.length;
  const columns = table.needs.map((_, need) => common.subarray(need * count, (need + 1) * count));
  columns.push(new Float64Array(count).fill(1));
  const byValue = columns.map(gatherEqual);
  const sums = new Float64Array(count);
  const byDepth = [new Grouping(count)];
  sharesByNode(arrays).forEach((share, node) => {
    const need = arrays.nodeNeeds[node];
    const depth = arrays.nodeDepths[node];
    byDepth[depth + 1] ??= new Grouping(count);
    byDepth[depth + 1].split(byDepth[depth], columns[need], byValue[need]);
    if (share === 0) return;
    const { groups, coverages, groupCount } = byDepth[depth + 1];
    search.counters.coverages += groupCount;
    for (let index = 0; index < count; index++) sums[index] += share * coverages[groups[index]];
  });
  return sums.map((sum) => sum / scorer.totalShare);
}

/** The paper's clustering baseline: in each segment, items with the same values share one computation. */
export function gminer(search: Search): void {
  const { shortlist } = search;
  const { reaches } = search.market.arrays;
  for (const slice of slicesOf(search, listableRows(search))) {
    const sums = sumByGroups(search, slice);
    shortlist.raiseBar(sums.map((sum, index) => shortlist.score(sum, reaches[slice.rows[index]])));
    slice.rows.forEach((row, index) => {
      if (sums[index] >= shortlist.needed(reaches[row])) search.enqueue(row);
      else search.counters.scored++;
    });
  }
}
