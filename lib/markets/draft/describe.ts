import { parseDate, type Table } from "../tables/index.ts";
import { chosen, type Roles } from "./choice.ts";
import type { Verdict } from "./column-features.ts";
import { says } from "./headings.ts";
import { entryOf } from "./pile.ts";
import { type ColumnProfile, knownNumbers } from "./profile.ts";
import type { ReviewLayout } from "./review-files.ts";
import type { Sample } from "./sample.ts";
import type { DraftTable, FoundTable } from "./schema.ts";

interface Uses {
  verdicts?: readonly Verdict[];
  /** Why a column is read, where it is for neither a role nor a feature. */
  otherUse(column: ColumnProfile): string | undefined;
  isPersonal?(column: ColumnProfile): boolean;
}

/** The words round a date may name the reviewer. */
const shown = ({ kind }: ColumnProfile, value: string): string | undefined =>
  kind === "date" && /\p{L} \p{L}+ \p{L}/u.test(value) ? parseDate(value).dayFirst : value.slice(0, 60);

export function describeTable(sample: Sample, roles: Roles, uses: Uses): DraftTable {
  const columns = sample.columns.map((column) => {
    const role = chosen(roles).find(([, choice]) => choice.columns.includes(column))?.[1];
    const verdict = uses.verdicts?.find((candidate) => candidate.column === column);
    const otherUse = verdict?.included ? undefined : uses.otherUse(column);
    const personal = column.personal || uses.isPersonal?.(column);
    const numbers = personal ? [] : knownNumbers(column);
    return {
      name: column.name,
      kind: column.kind,
      filled: column.filled,
      distinct: column.counts.length,
      examples: personal ? [] : column.counts.slice(0, 3).flatMap(([value]) => shown(column, value) ?? []),
      min: numbers.at(0),
      max: numbers.at(-1),
      unit: column.numbers?.unit?.symbol,
      used: role !== undefined || otherUse !== undefined || verdict?.included === true,
      reason: role?.reason ?? otherUse ?? verdict?.reason ?? (personal ? "personal details" : "not needed"),
      feature: verdict?.feature,
    };
  });
  return { file: sample.table.file, rows: sample.rows, sampled: sample.sampled, columns };
}

/** A column of a review that nothing explains may hold reviewers' names, so its values are not shown. */
export function describeReviews({ sample, roles, own }: ReviewLayout): DraftTable {
  const { reviewer, ...shown } = roles;
  const isExplained = (column: ColumnProfile) =>
    own.includes(column) || chosen(shown).some(([, { columns }]) => columns.includes(column));
  const mayNamePeople = ({ name, kind }: ColumnProfile) =>
    says(name, "person") || !["number", "boolean", "date", "empty"].includes(kind);
  return describeTable(sample, roles, {
    otherUse: () => undefined,
    isPersonal: (column) => reviewer?.columns.includes(column) || (!isExplained(column) && mayNamePeople(column)),
  });
}

export const describeFound = (table: Table, role: FoundTable["role"]): FoundTable => ({
  ...entryOf(table),
  role,
  columns: [...table.columns],
});
