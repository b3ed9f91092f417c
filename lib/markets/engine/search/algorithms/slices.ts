import type { Search } from "./search.ts";

/** The algorithms that go segment by segment take this many items at a time, so that their values stay in the cache. */
const SLICE_ITEMS = 4096;

export interface Slice {
  rows: number[];
  /** What the target and `rows[index]` both cover of a need is at `need × rows.length + index`. */
  common: Float64Array;
}

export function* slicesOf({ market, target }: Search, allRows: number[]): Generator<Slice> {
  for (let start = 0; start < allRows.length; start += SLICE_ITEMS) {
    const rows = allRows.slice(start, start + SLICE_ITEMS);
    const common = new Float64Array(rows.length * target.values.length);
    for (let index = 0; index < rows.length; index++) {
      market.table.writeAgainst(target, rows[index], common, index, rows.length);
    }
    target.values.forEach((value, need) => {
      for (let at = need * rows.length; at < (need + 1) * rows.length; at++) common[at] = Math.min(common[at], value);
    });
    yield { rows, common };
  }
}

export function listableRows(search: Search): number[] {
  const rows: number[] = [];
  for (let row = 0; row < search.market.itemCount; row++) if (search.mayList(row)) rows.push(row);
  return rows;
}
