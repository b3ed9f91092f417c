import { rowOf } from "../../../markets/engine/market.ts";
import { select } from "../../../markets/insights/comparison.ts";
import { parsePeriod } from "../../../markets/insights/periods.ts";
import { type BareShift, findShifts, withWords } from "../../../markets/insights/shifts.ts";
import type { Reviewed } from "../../../markets/insights/subject.ts";
import { withDrivers } from "../../../markets/insights/themes/movement.ts";
import { shiftDetail, shiftText } from "../../../markets/insights/wording.ts";
import type { Following } from "../reports/report.ts";

export type SeenShift = Pick<BareShift, "feature" | "measure" | "better" | "since">;
export type SeenShifts = [item: string, SeenShift[]][];

/** More reviews can move a shift's date. Within so many months, it is still the same shift. */
export const SAME_WITHIN = 12;
/** They all go on a report's first page. */
export const MOST_REPORTED = 200;

const isOfSameSeries = (a: SeenShift, b: SeenShift): boolean => a.feature === b.feature && a.measure === b.measure;
const monthsApart = (a: SeenShift, b: SeenShift): number =>
  Math.abs(parsePeriod(a.since).first - parsePeriod(b.since).first);

/** Each shift that was seen accounts for the nearest like it. One that has faded is remembered, in case it returns. */
export function unseenShifts<Found extends SeenShift>(
  before: SeenShift[],
  now: Found[],
): { unseen: Found[]; seen: SeenShift[] } {
  const unseen = new Set(now);
  const faded = before.filter((old) => {
    const [same] = [...unseen]
      .filter(
        (shift) => isOfSameSeries(shift, old) && shift.better === old.better && monthsApart(shift, old) <= SAME_WITHIN,
      )
      .sort((a, b) => monthsApart(a, old) - monthsApart(b, old));
    return !unseen.delete(same);
  });
  const seen = [...now, ...faded].map(({ feature, measure, better, since }) => ({ feature, measure, better, since }));
  return { unseen: [...unseen], seen };
}

/** The shifts of these items that `before` lacks. At the first look at an item, none is news. */
export async function followShifts(
  source: Reviewed,
  ids: string[],
  before: SeenShifts = [],
): Promise<{ shifts: NonNullable<Following["shifts"]>; seen: SeenShifts }> {
  const { market, history } = source;
  const shifts: Following["shifts"] = [];
  if (!history.dates) return { shifts, seen: before };
  const { legend } = select(source);
  const earlier = new Map(before);
  const seen: SeenShifts = [];
  for (const id of ids) {
    const rows = [rowOf(market, id)];
    const now = await findShifts(history, rows);
    const found = unseenShifts(earlier.get(id) ?? now, now);
    seen.push([id, found.seen]);
    const latest = found.unseen.filter(
      (shift) => !now.some((other) => isOfSameSeries(other, shift) && other.since > shift.since),
    );
    for (const shift of await withDrivers(source, rows, await withWords(history, rows, latest))) {
      const text = `${shiftText(shift, legend)}. ${shiftDetail(shift)}`.replace(/\.$/, "");
      shifts.push({ ...shift, item: { id, name: market.items.name(rows[0]) }, text });
    }
  }
  return { shifts: shifts.slice(0, MOST_REPORTED), seen };
}
