import { type BlindSpot, type Crawl, prolonged } from "../pages/crawl.ts";
import type { Changes } from "../pages/report.ts";

/** Counts how long each of a crawl's blind spots has lasted: for the next baseline, and for the report. */
export function followBlindSpots(
  baseline: Crawl | undefined,
  crawl: Crawl,
  now: number,
): { blindSpots: BlindSpot[]; unseen: Changes["unseen"] } {
  const streaks = new Map(baseline?.blindSpots?.map(({ url, streak }) => [url, streak]));
  const readable = ({ pages }: Crawl) =>
    new Set(pages.filter(({ condition, unreadRuns }) => condition === "ok" && !unreadRuns).map(({ url }) => url));
  // Releases before 0.3.0 kept no list. What they could not see either is no news now.
  const [was, is] = baseline && !baseline.blindSpots ? [readable(baseline), readable(crawl)] : [];
  const blindSpots = (crawl.blindSpots ?? []).map((spot): BlindSpot => {
    const isOld = was !== undefined && (!was.has(spot.url) || Boolean(is?.has(spot.url)));
    const streak = streaks.get(spot.url) ?? { since: now, runs: 0, isTold: isOld };
    return spot.expected ? spot : { ...spot, streak: prolonged(streak, now) };
  });
  // The latest trouble comes first, since a headline names only one.
  blindSpots.sort((a, b) => (b.streak?.since ?? -1) - (a.streak?.since ?? -1));
  const unseen = blindSpots.map(({ streak, ...spot }) => ({
    ...spot,
    since: streak && new Date(streak.since).toISOString(),
    hasLasted: (streak?.isTold && streaks.get(spot.url)?.isTold === false) || undefined,
  }));
  return { blindSpots, unseen };
}
