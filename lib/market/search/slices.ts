import type { Search } from "./search.ts";

/** The algorithms that go segment by segment hold this many values at a time, which is 32 MB. */
const MOST_CELLS = 2 ** 22;

export interface Slice {
  rows: number[];
  /** What the target and `rows[index]` both cover of a need is at `need × rows.length + index`. */
  common: Float64Array;
}

export function* slicesOf({ market, target }: Search, allRows: number[]): Generator<Slice> {
  const size = Math.ceil(MOST_CELLS / (target.values.length + 1));
  for (let start = 0; start < allRows.length; start += size) {
    const rows = allRows.slice(start, start + size);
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
