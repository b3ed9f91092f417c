import { byCodeUnit } from "../engine/columns/strings.ts";
import type { Said } from "./history.ts";

const CANDIDATES = 500;

/** Those without a date come last. */
export const newestFirst = (a: Said, b: Said): number => (b.day ?? -1e9) - (a.day ?? -1e9);

/** The clearest few sentences, each once. They are the same in whatever order the reviews were uploaded. */
export function clearest(said: readonly Said[], count: number): Said[] {
  const clear = said.filter(({ clarity }) => clarity > 0);
  // Sorting sentences is slow, so those that stand no chance are dropped first.
  const least =
    Uint8Array.from(clear, ({ clarity }) => clarity)
      .sort()
      .at(-CANDIDATES) ?? 0;
  const ranked = clear
    .filter(({ clarity }) => clarity >= least)
    .sort((a, b) => b.clarity - a.clarity || newestFirst(a, b) || byCodeUnit(a.text, b.text));
  const chosen: Said[] = [];
  for (const one of ranked) {
    if (chosen.length === count) break;
    if (!chosen.some(({ text }) => text === one.text)) chosen.push(one);
  }
  return chosen;
}

/** A sentence about two topics is there twice. This keeps one of the two. */
export function oncePerSentence(said: readonly Said[]): Said[] {
  return [...new Map(said.map((one) => [`${one.row} ${one.review} ${one.text}`, one])).values()];
}
