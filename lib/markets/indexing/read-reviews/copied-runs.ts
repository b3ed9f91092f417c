import { ABSENT, FingerprintMap, fingerprintOfValues } from "../fingerprint.ts";
import { TELLING_LENGTH, TELLING_REVIEWS } from "../limits.ts";
import type { FileFacts, RowFacts } from "./row-facts.ts";

const LONGEST_LOOK_BACK = 64;

export interface RunRows {
  /** For each row, a hash of its content, its item included. */
  contents: Float64Array;
  days: Int32Array;
  /** Whether a row's content alone proves a repeat. */
  isIdentified(row: number): boolean;
}

/**
 * Finds the stretches of rows that are copies of earlier ones, as where one export is pasted under another. "Great
 * stay" twice may be two guests, but not when the rows around it come twice too. Gives each row's original, or ABSENT.
 */
export function findCopiedRuns(
  { texts, lengths }: RowFacts,
  files: readonly FileFacts[],
  { contents, days, isIdentified }: RunRows,
): Int32Array {
  const originals = new Int32Array(contents.length).fill(ABSENT);
  const firstRows = new FingerprintMap();

  /** Exports overlap all the time, so from one file to another it takes only a few words. */
  function isTelling(start: number, last: number, isOfEarlierFile: boolean): boolean {
    const wordings = new Set<number>();
    let characters = 0;
    for (let row = start; row <= last; row++) {
      if (isIdentified(row)) return true;
      if (wordings.size < wordings.add(texts[row] + days[row]).size) characters += lengths[row];
    }
    return wordings.size >= TELLING_REVIEWS || (isOfEarlierFile && characters >= TELLING_LENGTH);
  }

  for (const { first, end } of files) {
    // How far back the original of the run under way lies, and where the rows that may yet begin a run start.
    let [distance, open] = [0, first];
    for (let row = first; row < end; row++) {
      let start = row;
      if (distance === 0 || contents[row] !== contents[row - distance]) {
        const print = fingerprintOfValues(0, contents[row]);
        const original = firstRows.get(print);
        distance = 0;
        if (original === ABSENT) {
          firstRows.set(print, row);
          open = row + 1;
          continue;
        }
        const back = row - original;
        const earliest = Math.max(open, back, row + 1 - Math.min(back, LONGEST_LOOK_BACK));
        while (start > earliest && contents[start - 1] === contents[start - 1 - back]) start--;
        if (!isTelling(start, row, original < first)) continue;
        distance = back;
      }
      for (; start <= row; start++) originals[start] = start - distance;
      open = row + 1;
    }
  }
  return originals;
}
