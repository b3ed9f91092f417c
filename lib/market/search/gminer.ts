import type { Search } from "./search.ts";
import { listableRows, type Slice, slicesOf } from "./slices.ts";

/** Each item's overlap, to within rounding, with one coverage computed for each group in each segment. */
function sumByGroups(search: Search, { rows, common }: Slice): Float64Array {
  const { arrays, scorer, table } = search.market;
  const { segmentStarts, segmentNeeds, shares } = arrays;
  const count = rows.length;
  const columns = table.needs.map((_, need) => common.subarray(need * count, (need + 1) * count));
  const byValue = columns.map((column) =>
    new Uint32Array(count).map((_, at) => at).sort((a, b) => column[a] - column[b]),
  );
  const sums = new Float64Array(count);
  const groups = new Uint32Array(count);
  const lastValues = new Float64Array(count);
  const lastParts = new Uint32Array(count);
  let coverages = new Float64Array(count);
  let splitCoverages = new Float64Array(count);

  for (let segment = 0; segment < shares.length; segment++) {
    let groupCount = 1;
    groups.fill(0);
    coverages[0] = shares[segment] / scorer.totalShare;
    for (let at = segmentStarts[segment]; at < segmentStarts[segment + 1]; at++) {
      // Taken in order of value, a group's items start a new part whenever the value changes.
      const column = columns[segmentNeeds[at]];
      const order = byValue[segmentNeeds[at]];
      lastValues.fill(-1, 0, groupCount);
      groupCount = 0;
      for (let place = 0; place < count; place++) {
        const index = order[place];
        const group = groups[index];
        if (lastValues[group] !== column[index]) {
          lastValues[group] = column[index];
          lastParts[group] = groupCount;
          splitCoverages[groupCount++] = coverages[group] * column[index];
        }
        groups[index] = lastParts[group];
      }
      [coverages, splitCoverages] = [splitCoverages, coverages];
    }
    search.counters.coverages += groupCount;
    for (let index = 0; index < count; index++) sums[index] += coverages[groups[index]];
  }
  return sums;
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
