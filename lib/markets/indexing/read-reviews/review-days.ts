import { quoted } from "../../../core/wording.ts";
import type { ReviewsDefinition } from "../../market-file/definition.ts";
import type { Findings } from "../findings.ts";
import { DAY_MS } from "./date-column.ts";
import { markRoundedDates } from "./rounded-dates.ts";
import { type FileFacts, NO_DAY, type RowFacts } from "./row-facts.ts";

/** With more than this share in doubt, the dates that are left would be a skewed sample. */
const MOST_IN_DOUBT = 0.1;
/** Cells in one order outweigh a few in the other if they are this many times more. */
const OUTWEIGHING = 10;

type Order = "dayFirst" | "monthFirst";

/** An entry for each row. */
export interface RowDays {
  days: Int32Array;
  precisions: Uint16Array;
  /** For the user, if a file's dates were left out. */
  doubt?: { file: string; row?: number; column?: string; reason: string };
}

export const isoDay = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

function provenOrder({ proofs }: FileFacts): Order | "both" | undefined {
  const [day, month] = [proofs.dayFirst?.count ?? 0, proofs.monthFirst?.count ?? 0];
  if (day + month === 0) return undefined;
  return day >= OUTWEIGHING * month ? "dayFirst" : month >= OUTWEIGHING * day ? "monthFirst" : "both";
}

/** The order of these files, if all that show one show the same. */
function commonOrder(files: readonly FileFacts[]): Order | undefined {
  const [order, other] = new Set(files.flatMap((file) => provenOrder(file) ?? []));
  return other || order === "both" ? undefined : order;
}

/** Keeps the dates that need no order, if they are nearly all. Gives the number that were left out. */
function withoutOrder(days: Int32Array, dayFirst: Int32Array, monthFirst: Int32Array): number {
  let [inDoubt, dated] = [0, 0];
  for (const [at, day] of dayFirst.entries()) {
    const isSure = day === monthFirst[at] || day === NO_DAY || monthFirst[at] === NO_DAY;
    days[at] = isSure ? Math.max(day, monthFirst[at]) : NO_DAY;
    if (!isSure) inDoubt++;
    else if (days[at] !== NO_DAY) dated++;
  }
  if (inDoubt <= MOST_IN_DOUBT * days.length) return inDoubt;
  days.fill(NO_DAY);
  return inDoubt + dated;
}

function reasonForDoubt({ proofs: { dayFirst, monthFirst }, dateInDoubt }: FileFacts): string {
  return dayFirst && monthFirst
    ? `${quoted(dayFirst.text)} and ${quoted(monthFirst.text)} put day and month in different orders. Write the dates as year-month-day.`
    : `${quoted(dateInDoubt?.text ?? "")} may have the day or the month first. Set \`reviews.dateOrder\` to day-first or month-first.`;
}

/**
 * Settles every row's day. A file's own dates say whether day or month comes first. Where they leave it open, the
 * market file does, then the files with the same headings, and then all the others.
 */
export function settleDays(
  facts: RowFacts,
  files: readonly FileFacts[],
  dateOrder: ReviewsDefinition["dateOrder"],
  findings: Findings,
): RowDays {
  const settled: RowDays = { days: new Int32Array(facts.items.length), precisions: facts.precisions.slice() };
  const given = dateOrder && (dateOrder === "day-first" ? "dayFirst" : "monthFirst");
  for (const file of files) {
    const { name, first, end, dateColumn: column, ageWithoutDay } = file;
    const [days, precisions] = [settled.days.subarray(first, end), settled.precisions.subarray(first, end)];
    const readings = {
      dayFirst: facts.daysDayFirst.subarray(first, end),
      monthFirst: facts.daysMonthFirst.subarray(first, end),
    };
    const order =
      provenOrder(file) ??
      given ??
      commonOrder(files.filter(({ layout }) => layout === file.layout)) ??
      commonOrder(files);
    if (order && order !== "both") {
      days.set(readings[order]);
      const stray = file.proofs[order === "dayFirst" ? "monthFirst" : "dayFirst"];
      if (stray)
        findings.add("unreadable-dates", stray.count, [{ file: name, row: stray.row, column, text: stray.text }]);
    } else {
      const { row, text = "" } = file.dateInDoubt ?? {};
      const leftOut = withoutOrder(days, readings.dayFirst, readings.monthFirst);
      findings.add("dates-in-doubt", leftOut, [{ file: name, row, column, text }]);
      if (leftOut > 0) settled.doubt ??= { file: name, row, column, reason: reasonForDoubt(file) };
    }
    if (ageWithoutDay && days.every((day) => day === NO_DAY)) {
      const reason = `${quoted(ageWithoutDay)} needs the day on which it was read. Set \`reviews.asOf\` to that day, or to its column.`;
      settled.doubt ??= { file: name, column, reason };
    }
    markRoundedDates(facts.items.subarray(first, end), days, precisions);
  }
  return settled;
}
