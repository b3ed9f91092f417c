import { posix } from "node:path";
import { isUnit } from "../../core/units.ts";
import { unaccented, wordsIn } from "../../core/words.ts";

/** What a feed puts round a field's name: `im:rating.label`, `price/value`. */
const WRAPPING = /^[a-z]{1,5}:(?=[a-z])|(?<=.)[./](?:label|value|\$\w+)$/g;
/** Words in a file's name that say nothing of its market. */
const FILE_WORD =
  /^(?:(?:item|listing|product|review|export|table|sheet|file|result|market|download|document|upload|place)s?|data(?:set)?|metadata|names?|and|all|raw|final|clean(?:ed)?|copy|new|abbrev|desktop|te?mp|home|work|df|scrape[rd]?|archive|\d+|.)$/;

/** `hostIsSuperhost`, `Protein_(g)` and `PRICE` as lower-case words. */
export const wordsOf = (heading: string): string[] =>
  wordsIn(
    heading
      .slice(0, 200)
      .replace(WRAPPING, "")
      .normalize("NFKC")
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "),
  );

/** `Weight (kg)` and `weight_kg` are both `weight`, in `kg`. */
export function splitUnit(heading: string): { words: string[]; unit?: string } {
  const [, before, bracketed] = /^(.+)[([]([^()[\]]{1,12})[)\]]$/.exec(heading.slice(0, 200)) ?? [];
  if (bracketed && wordsOf(before).length > 0) return { words: wordsOf(before), unit: bracketed.trim() || undefined };
  const words = wordsOf(heading);
  const last = words.at(-1) ?? "";
  if (words.length < 2 || !isUnit(last)) return { words };
  return { words: words.slice(0, words.at(-2) === "in" && words.length > 2 ? -2 : -1), unit: last };
}

export const isTelling = (words: readonly string[]): boolean => words.some((word) => !FILE_WORD.test(word));

/** A market's name from the words that its files' names share or, if those say nothing, from their folder's. */
export function marketNameFor(paths: readonly string[], from = "/"): string {
  const places = paths.map((path) => posix.resolve(from, path.replaceAll("\\", "/")).split("/").reverse());
  const shared = (names: string[]) => {
    const [first, ...others] = names.map((name) => wordsOf(unaccented(name)).filter((word) => /^[a-z\d]+$/.test(word)));
    return first.filter((word) => others.every((words) => words.includes(word)));
  };
  const stem = shared(places.map(([file]) => file.replace(/(\.\w{1,7})?(\.gz)?$/i, "")));
  const folder = shared(places.map(([, name]) => name));
  const telling = [stem, folder].find(isTelling) ?? stem;
  return telling.join("-").slice(0, 63) || "market";
}
