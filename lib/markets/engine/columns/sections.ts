import type { Section, Sections } from "../../../core/snapshot.ts";

export type Codes = Uint8Array | Uint16Array | Uint32Array;

/** The narrowest array that holds numbers up to `largest`. */
export function codesUpTo(largest: number, length: number): Codes {
  if (largest < 2 ** 8) return new Uint8Array(length);
  return largest < 2 ** 16 ? new Uint16Array(length) : new Uint32Array(length);
}

/** Puts a group of arrays under one name among a snapshot's sections. */
export function nest(prefix: string, group: object): Sections {
  return Object.fromEntries(Object.entries(group).map(([name, array]) => [`${prefix}.${name}`, array as Section]));
}

export function unnest<Group>(prefix: string, sections: object): Group {
  const inside = Object.entries(sections).filter(([name]) => name.startsWith(`${prefix}.`));
  return Object.fromEntries(inside.map(([name, array]) => [name.slice(prefix.length + 1), array])) as Group;
}

/** How many of the positions below `length` come before the first at which `reached` holds. */
export function countUntil(length: number, reached: (position: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Lists of numbers, end to end: list n is `entries[starts[n]]` to `entries[starts[n + 1] - 1]`. */
export interface Lists {
  starts: Uint32Array;
  entries: Codes;
}

export const listAt = ({ starts, entries }: Lists, at: number): Codes => entries.subarray(starts[at], starts[at + 1]);

/** For each of the numbers below `count`, the lists that hold it, in rising order. */
export function invert({ starts, entries }: Lists, count: number): Lists {
  const inverted = { starts: new Uint32Array(count + 1), entries: new Uint32Array(entries.length) };
  for (const entry of entries) inverted.starts[entry + 1]++;
  for (let at = 0; at < count; at++) inverted.starts[at + 1] += inverted.starts[at];
  const next = inverted.starts.slice();
  for (let list = 0; list < starts.length - 1; list++) {
    for (let at = starts[list]; at < starts[list + 1]; at++) inverted.entries[next[entries[at]]++] = list;
  }
  return inverted;
}

export function packLists(lists: readonly ArrayLike<number>[]): Lists {
  const starts = new Uint32Array(lists.length + 1);
  for (const [at, list] of lists.entries()) starts[at + 1] = starts[at] + list.length;
  const entries = new Uint32Array(starts[lists.length]);
  for (const [at, list] of lists.entries()) entries.set(list, starts[at]);
  return { starts, entries };
}

/** For each of the numbers below `count`, the positions in `codes` that hold it. */
export const positionsByCode = (codes: Codes, count: number): Lists =>
  invert({ starts: new Uint32Array(codes.length + 1).map((_, at) => at), entries: codes }, count);
