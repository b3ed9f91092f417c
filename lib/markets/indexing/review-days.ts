import { quoted } from "../../core/wording.ts";
import type { ReviewsDefinition } from "../market-file/definition.ts";
import { detach, parseDate } from "../tables/index.ts";
import { NO_DAY } from "./distinct-reviews.ts";
import { Growing } from "./growing.ts";

const DAY_MS = 86_400_000;
const MOST_REMEMBERED = 20_000;
/** With more than this share in doubt, the dates that are left would be a skewed sample. */
const MOST_IN_DOUBT = 0.1;

type Readings = readonly [dayFirst: number, monthFirst: number];

export interface DatesInDoubt {
  count: number;
  example: string;
  message: string;
}

const dayNumber = (day: string | undefined): number => (day ? Date.parse(day) / DAY_MS : NO_DAY);

/** One file's dates. Whether 01/02/2025 is in January is known only at the file's end, so both readings are kept. */
export class ReviewDays {
  readonly #readings = [new Growing(Int32Array), new Growing(Int32Array)];
  readonly #known = new Map<string, Readings>();
  /** For each order, the first cell that is a date in it alone. */
  readonly #proofs: (string | undefined)[] = [undefined, undefined];
  #firstInDoubt: string | undefined;

  /** Takes note of a cell's evidence. Every row is read, also one that is not kept. */
  read(cell: string): Readings {
    const known = this.#known.get(cell);
    if (known) return known;
    const { dayFirst, monthFirst } = parseDate(cell);
    if (dayFirst && monthFirst) {
      if (dayFirst !== monthFirst) this.#firstInDoubt ??= detach(cell);
    } else if (dayFirst || monthFirst) this.#proofs[dayFirst ? 0 : 1] ??= detach(cell);
    const readings = [dayNumber(dayFirst), dayNumber(monthFirst)] as const;
    if (this.#known.size < MOST_REMEMBERED) this.#known.set(detach(cell), readings);
    return readings;
  }

  keep([dayFirst, monthFirst]: Readings): void {
    this.#readings[0].push(dayFirst);
    this.#readings[1].push(monthFirst);
  }

  /** The days of the rows kept, and why some have none, if the order could not be settled. */
  finish(order: ReviewsDefinition["dateOrder"]): { days: Int32Array; doubt?: DatesInDoubt } {
    const [dayFirst, monthFirst] = this.#readings.map((days) => days.finish());
    const [dayProof, monthProof] = this.#proofs;
    if (!(dayProof && monthProof)) {
      if (monthProof || (!dayProof && order === "month-first")) return { days: monthFirst };
      if (dayProof || order || !this.#firstInDoubt) return { days: dayFirst };
    }
    let inDoubt = 0;
    const days = dayFirst.map((day, at) => {
      const other = monthFirst[at];
      if (day === other || day === NO_DAY || other === NO_DAY) return Math.max(day, other);
      inDoubt++;
      return NO_DAY;
    });
    if (inDoubt === 0) return { days };
    if (inDoubt > MOST_IN_DOUBT * days.length) {
      inDoubt += days.filter((day) => day !== NO_DAY).length;
      days.fill(NO_DAY);
    }
    const message =
      dayProof && monthProof
        ? `${quoted(dayProof)} and ${quoted(monthProof)} put day and month in different orders. Write the dates as year-month-day.`
        : `${quoted(this.#firstInDoubt ?? "")} may have the day or the month first. Set \`reviews.dateOrder\` to day-first or month-first.`;
    return { days, doubt: { count: inDoubt, example: this.#firstInDoubt ?? "", message } };
  }
}
