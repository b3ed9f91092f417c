import headings from "./data/headings.json" with { type: "json" };

export type Sense = keyof typeof headings;

const wholeWords = (words: string) => new RegExp(`(?<![^ ])(?:${words})(?![^ ])`, "u");
const PATTERNS = new Map(Object.entries(headings).map(([sense, words]) => [sense, wholeWords(words)]));

/** `hostIsSuperhost`, `Protein_(g)` and `PRICE` as lower-case words. */
export const wordsOf = (heading: string): string[] =>
  heading
    .slice(0, 200)
    .normalize("NFKC")
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether a heading has a word of this sense. */
export const says = (heading: string, sense: Sense): boolean =>
  (PATTERNS.get(sense) as RegExp).test(wordsOf(heading).join(" "));

/** `Weight (kg)` and `weight_kg` are both `weight`, in `kg`. */
export function splitUnit(heading: string): { words: string[]; unit?: string } {
  const [, before, bracketed] = /^(.+)[([]([^()[\]]{1,12})[)\]]$/.exec(heading.slice(0, 200)) ?? [];
  if (bracketed && wordsOf(before).length > 0) return { words: wordsOf(before), unit: bracketed.trim() || undefined };
  const words = wordsOf(heading);
  const last = words.at(-1) ?? "";
  if (words.length < 2 || !says(last, "unit")) return { words };
  return { words: words.slice(0, words.at(-2) === "in" && words.length > 2 ? -2 : -1), unit: last };
}

/** A market's name from its items file: the file's own name or, if that says nothing, its folder's. */
export function marketNameFor(path: string): string {
  const [file, folder = ""] = path.split(/[\\/]/).reverse();
  const ascii = (name: string) =>
    wordsOf(name.normalize("NFKD").replace(/\p{M}/gu, "")).filter((word) => /^[a-z\d]+$/.test(word));
  const stem = ascii(file.replace(/(\.\w{1,6})?(\.gz)?$/i, ""));
  const telling =
    [stem, ascii(folder)].find((words) => words.some((word) => word.length > 1 && !says(word, "fileWord"))) ?? stem;
  return telling.join("-").slice(0, 63) || "market";
}
