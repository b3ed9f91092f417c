/** How long ago something was, as sites write it: "3 months ago". */
export interface Age {
  count: number;
  unit: "day" | "week" | "month" | "year";
}

const LANGUAGES = "en es fr de pt nl it id pl tr sv da nb fi cs ru uk ar hi th vi ja ko zh zh-Hant".split(" ");
const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
/** Counts that between them take every plural form. */
const COUNTS = [1, 2, 3, 5, 21];
/** Words for "one", and what sites put around an age. */
const FILLER =
  /\b(?:an?|one|un[aeo]?|ein(?:e[mr])?|uma?|een|about|over|almost|yang|edited|editado|bearbeitet|diedit)\b|\bse(?=hari|minggu|bulan|tahun|jam)/g;
const LONGEST = 50;

/** What is left of a phrase without its number. Portuguese says "3 meses atrás" as well as "há 3 meses". */
const wordsOf = (phrase: string): string =>
  phrase
    .toLowerCase()
    .replace(/^(.*) atrás$/, "há $1")
    .replace(FILLER, "")
    .replace(/[^\p{L}\p{M}]/gu, "");

/** Each phrase's unit, and its count where the phrase has no number. What is under a day old is 0 days old. */
function knownPhrases(): Map<string, Age & { isToday: boolean }> {
  const phrases = new Map<string, Age & { isToday: boolean }>();
  const formats = LANGUAGES.flatMap((language) =>
    (["always", "auto"] as const).map((numeric) => new Intl.RelativeTimeFormat(language, { numeric })),
  );
  for (const style of ["short", "narrow"] as const) formats.push(new Intl.RelativeTimeFormat("en", { style }));
  for (const format of formats) {
    for (const [at, unit] of UNITS.entries()) {
      const isToday = at < UNITS.indexOf("day");
      for (const count of unit === "day" ? [...COUNTS, 0] : COUNTS) {
        const words = wordsOf(format.format(-count, unit));
        if (!phrases.has(words)) phrases.set(words, { count, unit: isToday ? "day" : (unit as Age["unit"]), isToday });
      }
    }
  }
  return phrases;
}

let phrases: ReturnType<typeof knownPhrases> | undefined;

/** "3 months ago", "a year ago", "vor 2 Wochen" or "yesterday". Undefined for any other cell. */
export function parseAge(cell: string): Age | undefined {
  const numbers = cell.length <= LONGEST && (cell.match(/\d+/g) ?? []);
  const words = numbers && numbers.length <= 1 && wordsOf(cell);
  if (!words) return undefined;
  phrases ??= knownPhrases();
  const known = phrases.get(words);
  return known && { count: known.isToday ? 0 : Number(numbers[0] ?? known.count), unit: known.unit };
}

/** The day, as `2025-01-31`, that lies so long before another. */
export function dayBefore(day: string, { count, unit }: Age): string | undefined {
  const date = new Date(day);
  const dayOfMonth = date.getUTCDate();
  if (unit === "day" || unit === "week") date.setUTCDate(dayOfMonth - count * (unit === "week" ? 7 : 1));
  else {
    date.setUTCMonth(date.getUTCMonth() - count * (unit === "year" ? 12 : 1));
    // A month before 31 March is the last of February.
    if (date.getUTCDate() !== dayOfMonth) date.setUTCDate(0);
  }
  return date.toJSON()?.slice(0, 10);
}
