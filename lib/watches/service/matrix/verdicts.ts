import { LimitError } from "../../../core/errors.ts";
import type { ReadingPlatform } from "../../../platform/platform.ts";
import type { Partition } from "../../../platform/records.ts";
import type { Verdict } from "../../matching/assignment.ts";
import { WATCH_LIMITS } from "../limits.ts";
import type { WatchRef } from "../records.ts";

/** From "OURS THEIRS", two ids, to the verdict's number in order of time. That of a rejection is negative. */
type Numbered = Record<string, number>;

/** They are spread over 16 records, by the first digit of their offer's id, since one record holds 400 KB. */
export const verdictsOf = ({ id }: WatchRef): Partition<Numbered> => ({ partition: `watch#${id}#verdicts`, format: 1 });

const readNumbered = async ({ records }: ReadingPlatform, watch: WatchRef): Promise<[string, number][]> =>
  (await records.list(verdictsOf(watch))).flatMap((record) => Object.entries(record));

/** Oldest first. */
export async function readVerdicts(platform: ReadingPlatform, watch: WatchRef): Promise<Verdict[]> {
  return (await readNumbered(platform, watch))
    .sort((a, b) => Math.abs(a[1]) - Math.abs(b[1]))
    .map(([pair, number]) => {
      const [ours, theirs] = pair.split(" ");
      return { ours, theirs, same: number > 0 };
    });
}

/** With `same` null, the pair is left to the matcher again. */
export async function saveVerdict(
  platform: ReadingPlatform,
  watch: WatchRef,
  { ours, theirs, same }: Omit<Verdict, "same"> & { same: boolean | null },
): Promise<void> {
  const all = await readNumbered(platform, watch);
  const pair = `${ours} ${theirs}`;
  if (all.length >= WATCH_LIMITS.verdicts && !all.some(([known]) => known === pair))
    throw new LimitError(`A watch keeps up to ${WATCH_LIMITS.verdicts} confirmed and rejected pairs.`);
  const number = 1 + all.reduce((latest, [, each]) => Math.max(latest, Math.abs(each)), 0);
  await platform.records.change({ ...verdictsOf(watch), id: theirs[0] }, (record = {}) => {
    const { [pair]: _, ...others } = record;
    return same === null ? others : { ...others, [pair]: same ? number : -number };
  });
}
