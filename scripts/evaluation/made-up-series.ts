import { seededRandom } from "../../lib/core/random.ts";
import { findLevels, type Series } from "../../lib/markets/insights/change-points.ts";

/** So many mentions, spread at random over so many months, each positive with this chance. */
export type Stretch = [mentions: number, months: number, positive: number];

function seriesOf(stretches: readonly Stretch[], random: () => number): Series {
  const sizes = stretches.flatMap(([mentions, months]) => {
    const counts = Array<number>(months).fill(0);
    for (let mention = 0; mention < mentions; mention++) counts[Math.floor(random() * months)]++;
    return counts.filter(Boolean);
  });
  const values = stretches.flatMap(([mentions, , positive]) =>
    Array.from({ length: mentions }, () => Number(random() < positive)),
  );
  return { values, sizes, leastMove: 0.1 };
}

/** Of made-up items with one series as given and `steady` more, the shares with a shift in that one, and in any. */
export function shiftRates(
  stretches: readonly Stretch[],
  steady: number,
  items: number,
): { first: number; any: number } {
  const random = seededRandom(2025);
  let [first, any] = [0, 0];
  for (let item = 0; item < items; item++) {
    const others = Array.from({ length: steady }, () => seriesOf([[100, 24, 0.8]], random));
    const moved = findLevels([seriesOf(stretches, random), ...others]).map((levels) => levels.length > 1);
    if (moved[0]) first++;
    if (moved.includes(true)) any++;
  }
  return { first: first / items, any: any / items };
}
