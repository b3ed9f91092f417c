/* Close calls, and the settings that answer them. */

import { InputError } from "../../../core/errors.ts";
import { counted, quoted } from "../../../core/wording.ts";
import { readList, type Table } from "../../tables/index.ts";
import type { Question } from "../schema.ts";
import { type Column, isPrivate } from "./roles.ts";

/** Values by key of the market file, as typed. `FILE:KEY` is for that file, and for those with its layout. */
export type Settings = Readonly<Record<string, string>>;

/** A choice with a smaller chance than this is put to the user. */
export const SURE = 0.75;
/** The odds of a table's having no such column, against those of a column with an even chance. */
const ODDS_OF_NONE = { item: 0.15, rating: 0.3, date: 0.1 };
const FAINT = 0.04;

export interface Option {
  /** Columns that give the same answer, the likeliest first. None stands for having no such column. */
  columns: Column[];
  chance: number;
}

/** The chance that each column, or none, is the one that has a role. The likeliest option is first. */
export function weigh(
  key: keyof typeof ODDS_OF_NONE,
  columns: readonly Column[],
  chanceFor: (column: Column) => number,
  isSame: (a: Column, b: Column) => boolean,
): Option[] {
  const options: Option[] = [{ columns: [], chance: ODDS_OF_NONE[key] }];
  for (const column of columns.filter((one) => chanceFor(one) > FAINT).sort((a, b) => chanceFor(b) - chanceFor(a))) {
    const same = options.find(({ columns: [first] }) => first && isSame(first, column));
    // Made-up tables can't justify longer odds than these.
    const odds = chanceFor(column) / Math.max(0.1, 1 - chanceFor(column));
    if (same) Object.assign(same, { columns: [...same.columns, column], chance: same.chance + odds });
    else options.push({ columns: [column], chance: odds });
  }
  const total = options.reduce((sum, { chance }) => sum + chance, 0);
  return options.map((option) => ({ ...option, chance: option.chance / total })).sort((a, b) => b.chance - a.chance);
}

/** One answer to a question. `none` says what it means to choose no column. */
export function choiceOf(columns: readonly Column[], none: string): Question["choices"][number] {
  const names = columns.map(({ name }) => name);
  const shown = columns.at(-1);
  return {
    value: names.length > 1 ? JSON.stringify(names) : (names[0] ?? ""),
    label: shown ? `${names.join(" and ")} (${counted(shown.distinct, "value")})` : none,
    examples: shown && !isPrivate(shown) ? shown.counts.slice(0, 3).map(([cell]) => quoted(cell, 50)) : [],
  };
}

/** The columns that the settings give for a key, if they speak of this layout. An empty value gives none. */
export function settled(
  set: Settings,
  key: string,
  tables: readonly Table[],
  columns: readonly Column[],
): Column[] | undefined {
  const own = tables.map(({ file }) => set[`${file}:${key}`]).find((value) => value !== undefined);
  const value = own ?? set[key];
  if (value === undefined) return undefined;
  const [table] = tables;
  const names = table.find(value) === undefined ? readList(value) : [value];
  if (own === undefined && names.some((name) => table.find(name) === undefined)) return undefined;
  const named = names.flatMap((name) => columns.filter(({ at }) => at === table.indexOf(name)));
  if (named.some(({ filled }) => filled === 0))
    throw new InputError(`${key} names an empty column`, { file: table.file });
  return named;
}

class OpenQuestionError extends InputError {
  override readonly code = "open-question";
}

/** For a caller that cannot ask: the choices, with the option that gives each. */
export function unanswered(questions: readonly Question[]): InputError {
  const forShell = (text: string) => (/^[\w.:=/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const lines = questions.flatMap(({ key, file, text, choices }) => [
    `${file}: ${text}`,
    ...choices.map(
      ({ value, label, examples }) =>
        `  --set ${forShell(`${key}=${value}`)}   ${[label, examples.join(", ")].filter(Boolean).join(": ")}`,
    ),
  ]);
  return new OpenQuestionError(lines.join("\n"));
}
