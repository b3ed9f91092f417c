import * as z from "zod";
import { LONGEST_INTERVAL_MS, SHORTEST_INTERVAL_MS } from "./limits.ts";

const UNITS: [name: RegExp, milliseconds: number][] = [
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3600_000],
  [/^(d|days?)$/, 24 * 3600_000],
  [/^(w|weeks?)$/, 7 * 24 * 3600_000],
  [/^(s|secs?|seconds?)$/, 1000],
];

/** NaN unless it is written like `30m`, `1d` or `2 weeks`. */
export function intervalMs(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/.exec(text.toLowerCase()) ?? [];
  return Math.round(Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN));
}

export const intervalSchema = z
  .string()
  .trim()
  .max(20)
  .refine(
    (text) => intervalMs(text) >= SHORTEST_INTERVAL_MS && intervalMs(text) <= LONGEST_INTERVAL_MS,
    "Give a time from a minute to a year, such as 30m, 6h, 1d or 2w.",
  );
