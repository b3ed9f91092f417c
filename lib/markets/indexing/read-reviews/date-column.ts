import { dayBefore, detach, parseAge, parseDate } from "../../tables/index.ts";
import { MOST_REMEMBERED } from "../limits.ts";
import { type FileFacts, NO_DAY } from "./row-facts.ts";

export const DAY_MS = 86_400_000;
export const PRECISIONS = { day: 1, week: 7, month: 30, year: 365 } as const;

/** Programs write the start of 1900 or 1970, or the end of 9999, for a date that they don't have. */
const [EARLIEST, LATEST] = ["1971", "2100"];
/** Exports that know only the day write midnight or noon, so a full hour says nothing. */
const TIME_OF_DAY = /(?:^|[ T])(\d\d?):(?!00)(\d\d)/;

interface DateCell {
  dayFirst: number;
  monthFirst: number;
  /** 0 for a cell that is no date. */
  precision: number;
  minute: number;
}

const dayNumber = (day: string | undefined): number =>
  day && day >= EARLIEST && day < LATEST ? Date.parse(day) / DAY_MS : NO_DAY;

/** Reads one file's dates. Whether 01/02/2025 is in January is settled later, so both readings are given. */
export class DateColumn {
  readonly evidence: Pick<FileFacts, "proofs" | "dateInDoubt" | "ageWithoutDay"> = { proofs: {} };
  readonly #known = new Map<string, DateCell>();

  /** A cell such as "3 months ago" is counted back from `asOf`. */
  read(cell: string, asOf: string, row: number): DateCell {
    const key = asOf ? `${cell}\0${asOf}` : cell;
    let date = this.#known.get(key);
    if (!date) {
      date = this.#parse(cell, asOf, row);
      if (this.#known.size < MOST_REMEMBERED) this.#known.set(detach(key), date);
    }
    if ((date.dayFirst === NO_DAY) !== (date.monthFirst === NO_DAY)) {
      const order = date.dayFirst === NO_DAY ? "monthFirst" : "dayFirst";
      this.evidence.proofs[order] ??= { count: 0, row, text: detach(cell) };
      this.evidence.proofs[order].count++;
    }
    return date;
  }

  #parse(cell: string, asOf: string, row: number): DateCell {
    const written = parseDate(cell);
    const age = written.dayFirst || written.monthFirst ? undefined : parseAge(cell);
    const readings = age ? parseDate(asOf) : written;
    const [dayFirst, monthFirst] = [readings.dayFirst, readings.monthFirst].map((day) =>
      dayNumber(age && day ? dayBefore(day, age) : day),
    );
    if (dayFirst === NO_DAY && monthFirst === NO_DAY) {
      if (age) this.evidence.ageWithoutDay ??= detach(cell);
      return { dayFirst, monthFirst, precision: 0, minute: 0 };
    }
    if (dayFirst !== monthFirst && dayFirst !== NO_DAY && monthFirst !== NO_DAY) {
      this.evidence.dateInDoubt ??= { row, text: detach(age ? asOf : cell) };
    }
    const [, hours = 0, minutes = 0] = TIME_OF_DAY.exec(cell) ?? [];
    return {
      dayFirst,
      monthFirst,
      precision: PRECISIONS[age?.unit ?? "day"],
      minute: 60 * Number(hours) + Number(minutes),
    };
  }
}
