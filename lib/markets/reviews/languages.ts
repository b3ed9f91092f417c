import english from "./data/english.json" with { type: "json" };
import files from "./data/languages/index.ts";
import { Glossary, type LanguageFile, listed } from "./glossary.ts";

const FILES = new Map<string, LanguageFile>(Object.entries(files));

const inEveryLanguage = (key: "fillers" | "replies"): string[] => [
  ...english[key],
  ...[...FILES.values()].flatMap((file) => listed(file[key])),
];

/** Whole answers that say nothing. */
export const FILLERS = inEveryLanguage("fillers");
/** What sites write above an owner's reply. */
export const REPLY_HEADINGS = inEveryLanguage("replies");

const glossaries = new Map<string, Glossary>();

/** A glossary is made when its language is first met. */
export function glossaryOf(code: string): Glossary | undefined {
  const file = FILES.get(code);
  if (file && !glossaries.has(code)) glossaries.set(code, new Glossary(file));
  return glossaries.get(code);
}
