import { closest, distance } from "fastest-levenshtein";

/** A sentence to append to a message about an unknown name, or "" when no known name is near it. */
export function didYouMean(unknown: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const typed = unknown.slice(0, 200).toLowerCase();
  const lowered = known.map((name) => name.toLowerCase());
  const nearest = closest(typed, lowered);
  const near = distance(typed, nearest) <= Math.max(2, typed.length / 2);
  return near ? ` Did you mean "${known[lowered.indexOf(nearest)]}"?` : "";
}
