/** A name as words: "host_isSuperhost" gives "host is superhost". */
export function nameAsWords(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .toLowerCase();
}

export function plural(phrase: string): string {
  if (/[^aeiou]y$/.test(phrase)) return `${phrase.slice(0, -1)}ies`;
  return /(?:s|x|ch|sh)$/.test(phrase) ? `${phrase}es` : `${phrase}s`;
}

export function singular(phrase: string): string {
  if (/[a-z]{3}ies$/.test(phrase)) return `${phrase.slice(0, -3)}y`;
  if (/(?:ss|x|ch|sh)es$/.test(phrase)) return phrase.slice(0, -2);
  return /[a-z]{2}[^sui]s$/.test(phrase) ? phrase.slice(0, -1) : phrase;
}

/** The ways in which a listed phrase may be written: as it is, in the plural, and with its hyphens closed up. */
export function writtenForms(phrase: string): string[] {
  const lower = phrase.trim().toLowerCase();
  const forms = lower.includes("-") ? [lower, lower.replaceAll("-", "")] : [lower];
  return forms.flatMap((form) => (/[a-z]{2}$/.test(form) ? [form, plural(form)] : [form]));
}

/** As `writtenForms`, with the singular and the forms of a verb too: "charge" gives "charged" and "charging". */
export function inflections(phrase: string): string[] {
  const base = singular(phrase.trim().toLowerCase());
  const forms = [...writtenForms(phrase), ...writtenForms(base)];
  if (/^[a-z]+ [a-z]+$/.test(base)) forms.push(...writtenForms(base.replace(" ", "")));
  // Shorter words would turn into others: "car" into "caring", "rat" into "rated".
  if (!/^(?:[a-z]{4,}|use)$/.test(base)) return forms;
  const stem = /^[^aeiou]+[aeiou][bdgmnprt]$/.test(base) ? base + base.at(-1) : base.replace(/e$/, "");
  return [...forms, `${stem}ed`, `${stem}ing`];
}

/** Spells out the choices in a data file's phrases: "short|easy walk" gives "short walk" and "easy walk". */
export function expand(phrases: readonly string[] = []): string[] {
  return phrases.flatMap((phrase) =>
    phrase
      .split(" ")
      .map((word) => word.split("|"))
      .reduce((heads, choices) => heads.flatMap((head) => choices.map((choice) => `${head} ${choice}`))),
  );
}

const UNIT = / ?\([^()]*\)$| (?:g|mg|mcg|µg|iu|rae|usd|eur|gbp|inr)$/;

/** The entry that a feature's or a column's name stands for, whatever its case, separators or unit. */
export function findByName<Entry extends { name: string; aliases: string[] }>(
  entries: readonly Entry[],
  name: string,
): Entry | undefined {
  const wanted = nameAsWords(name).replace(UNIT, "").replace(UNIT, "");
  return (
    entries.find((entry) => nameAsWords(entry.name) === wanted) ??
    entries.find((entry) => entry.aliases.includes(wanted))
  );
}
