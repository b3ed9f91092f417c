const SHARE_OF_ROWS = 1 / 8;

/** Rows that only just passed the prefilter, each with the bound on its overlap. They wait, since the bar may yet pass them. */
export class DeferredRows {
  readonly rows: Uint32Array;
  readonly bounds: Float64Array;
  count = 0;

  constructor(rowCount: number) {
    this.rows = new Uint32Array(Math.ceil(rowCount * SHARE_OF_ROWS));
    this.bounds = new Float64Array(this.rows.length);
  }

  /** Returns false if there is no room. */
  add(row: number, bound: number): boolean {
    if (this.count === this.rows.length) return false;
    this.rows[this.count] = row;
    this.bounds[this.count++] = bound;
    return true;
  }
}
