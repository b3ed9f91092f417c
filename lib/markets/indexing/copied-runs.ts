import { ABSENT, type Fingerprint, FingerprintMap } from "./fingerprint.ts";
import { Growing } from "./growing.ts";

/** So many different reviews do not come twice in one order by chance. */
const IDENTIFYING_RUN = 12;
/** Exports overlap all the time, so from one file to another it takes only this many characters. */
const TELLING_LENGTH = 40;
const MOST_HELD = 64;

export interface RunRow {
  /** Of the row's content, its item included. */
  print: Fingerprint;
  /** Of its words and day alone. */
  wording: number;
  length: number;
  /** Whether its content alone proves a repeat. */
  isIdentified: boolean;
}

export interface StoredRuns {
  firstRows: Int32Array;
  contents: Int32Array;
}

/**
 * Finds the stretches of rows that are copies of earlier ones, as where one export is pasted under another. "Great
 * stay" twice may be two guests, but not when the rows around it come twice too. A row that has been seen before is
 * held until its neighbours settle it, and `onRow` gets every row in order, with the number of its original if it has one.
 */
export class CopiedRuns<Row extends RunRow> {
  readonly #firstRows: FingerprintMap;
  readonly #contents: Growing<Int32Array>;
  readonly #onRow: (row: Row, original?: number) => void;
  readonly #held: Row[] = [];
  /** How far back the original of the run under way lies, or 0. */
  #distance = 0;
  #firstOfFile: number;

  constructor(onRow: (row: Row, original?: number) => void, stored?: StoredRuns) {
    this.#onRow = onRow;
    this.#firstRows = new FingerprintMap(stored?.firstRows);
    this.#contents = new Growing(Int32Array, stored?.contents);
    this.#firstOfFile = this.#contents.length;
  }

  isInEarlierFile(row: number): boolean {
    return row < this.#firstOfFile;
  }

  add(row: Row): void {
    const at = this.#contents.length;
    this.#contents.push(row.print[0]);
    if (this.#distance > 0 && this.#repeats(at, this.#distance)) {
      this.#onRow(row, at - this.#distance);
      return;
    }
    this.#distance = 0;
    const first = this.#firstRows.get(row.print);
    this.#held.push(row);
    if (first === ABSENT) {
      this.#firstRows.set(row.print, at);
      this.#release(this.#held.length);
    } else if (!this.#beginsRun(at, at - first) && this.#held.length > MOST_HELD) this.#release(1);
  }

  flush(): void {
    this.#release(this.#held.length);
    this.#distance = 0;
  }

  endFile(): void {
    this.flush();
    this.#firstOfFile = this.#contents.length;
  }

  store(): StoredRuns {
    return { firstRows: this.#firstRows.store(), contents: this.#contents.finish() };
  }

  #repeats(at: number, distance: number): boolean {
    return at >= distance && this.#contents.array[at] === this.#contents.array[at - distance];
  }

  #beginsRun(last: number, distance: number): boolean {
    let length = 1;
    while (length < Math.min(this.#held.length, distance) && this.#repeats(last - length, distance)) length++;
    const run = this.#held.slice(-length);
    const wordings = [...new Map(run.map((row) => [row.wording, row.length])).values()];
    const characters = this.isInEarlierFile(last - distance) ? wordings.reduce((sum, one) => sum + one) : 0;
    const isTelling = wordings.length >= IDENTIFYING_RUN || characters >= TELLING_LENGTH;
    if (!isTelling && !run.some(({ isIdentified }) => isIdentified)) return false;
    this.#held.length -= length;
    this.#release(this.#held.length);
    for (const [at, row] of run.entries()) this.#onRow(row, last - length + 1 + at - distance);
    this.#distance = distance;
    return true;
  }

  #release(count: number): void {
    for (let left = count; left > 0; left--) this.#onRow(this.#held.shift() as Row);
  }
}
