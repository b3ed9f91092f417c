import { hash } from "node:crypto";
import { withoutDates } from "../pages/clocks.ts";
import { LASTING_RUNS, type Recurrence } from "../pages/crawl.ts";
import type { Page } from "../pages/page.ts";
import { aroundNumbers } from "./churn.ts";
import type { Edit } from "./edits.ts";
import { touchesTrade } from "./figures.ts";

const NOTES = {
  alternates: "This text is back to an earlier version. While it alternates, it is not reported again.",
  counts: "This figure changes run after run. It is not reported again until it settles.",
};
const MOST = { places: 30, versions: 8, quietRuns: 10 };

const digest = (text: string): string => text && hash("sha1", text, "base64url").slice(0, 8);

function counterShape({ before, after }: Edit): string | undefined {
  const parts = before && after ? aroundNumbers(withoutDates(before), withoutDates(after)) : undefined;
  return parts && digest(parts.join("…"));
}

function extended(place: Recurrence | undefined, edit: Edit): Recurrence {
  const [shape, version] = [counterShape(edit), digest(edit.after)];
  const earlier = (place?.versions ?? [digest(edit.before)]).filter((other) => other !== version);
  const isUnbroken = place?.counter?.shape === shape && (place?.quietRuns === 0 || place?.lastTold !== undefined);
  return {
    versions: [...earlier, version].slice(-MOST.versions),
    counter: shape ? { shape, runs: (isUnbroken ? (place?.counter?.runs ?? 0) : 0) + 1 } : undefined,
    quietRuns: 0,
    lastTold: place?.lastTold,
  };
}

/** What was kept quiet, and has since stayed put, is an edit after all. */
function settledEdit({ versions, lastTold, quietRuns }: Recurrence, { blocks, roles }: Page): Edit | undefined {
  if (lastTold === undefined || quietRuns !== LASTING_RUNS || digest(lastTold) === versions.at(-1)) return undefined;
  const at = blocks.findIndex((text) => digest(text) === versions.at(-1));
  if (at < 0 && versions.at(-1)) return undefined;
  return { before: lastTold, after: blocks[at] ?? "", role: roles[at] ?? 0 };
}

/**
 * The edits that earlier runs show to be a rotation or a counter. The first of them is let through with a note, and a
 * text that has come to rest since is `settled`.
 */
export function findRecurring(
  edits: Edit[],
  memory: Recurrence[] = [],
  page: Page,
): { recurring: Edit[]; settled: Edit[]; recurrences?: Recurrence[] } {
  const untouched = new Set(memory);
  const places: Recurrence[] = [];
  const recurring = edits.filter((edit) => {
    const [before, after] = [digest(edit.before), digest(edit.after)];
    const former = [...untouched].find(
      ({ versions }) => versions.at(-1) === before && (before || versions.includes(after)),
    );
    if (former) untouched.delete(former);
    if (touchesTrade(edit)) return false;
    const place = extended(former, edit);
    places.push(place);
    const isCounter = (place.counter?.runs ?? 0) >= LASTING_RUNS;
    const note = former?.versions.includes(after) ? NOTES.alternates : isCounter ? NOTES.counts : undefined;
    if (note && place.lastTold !== undefined) return true;
    if (note || place.lastTold !== undefined) place.lastTold = edit.after;
    edit.note = note;
    return false;
  });

  const settled: Edit[] = [];
  for (const former of untouched) {
    const place = { ...former, quietRuns: former.quietRuns + 1 };
    const edit = settledEdit(place, page);
    if (edit) {
      settled.push(edit);
      place.lastTold = edit.after;
    }
    if (place.quietRuns <= (place.lastTold === undefined ? LASTING_RUNS : MOST.quietRuns)) places.push(place);
  }
  const restlessness = ({ lastTold, versions }: Recurrence) =>
    (lastTold === undefined ? 0 : MOST.versions) + versions.length;
  const kept = places.sort((a, b) => restlessness(b) - restlessness(a)).slice(0, MOST.places);
  return { recurring, settled, recurrences: kept.length > 0 ? kept : undefined };
}
