import type { Value } from "../../../markets/engine/schemas/items.ts";
import type { Following } from "../reports/report.ts";

type Named = { id: string; name: string };
type Moves = Pick<Following["items"][number], "entered" | "left">;

/**
 * A rival within rank 2k. Reviews reshuffle the edge of a list all the time, so ranks k + 1 to 2k decide nothing:
 * `side` is where the rival last stood outside that band, and only a change of side is news.
 */
export interface Standing extends Named {
  rank: number;
  side?: "in" | "out";
}

export type SeenValue = Pick<Value, "feature" | "value" | "text">;

/** An opinion shifts a little with every review. */
const OPINION_STEP = 0.05;

/** `ranked` is the top 2k. Without `before`, this is the first look, and nothing is news. */
export function rankMoves(
  before: Standing[] | undefined,
  ranked: Named[],
  k: number,
): Moves & { standings: Standing[] } {
  const earlier = new Map(before?.map((standing) => [standing.id, standing]));
  const entered: Moves["entered"] = [];
  const standings = ranked.map(({ id, name }, at): Standing => {
    const former = earlier.get(id);
    const side = before && !former ? "out" : former?.side;
    earlier.delete(id);
    if (at < k && side === "out") entered.push({ id, name, from: former?.rank ?? null, to: at + 1 });
    return { id, name, rank: at + 1, side: at < k ? "in" : side };
  });
  const left = [...earlier.values()]
    .filter(({ side }) => side === "in")
    .map(({ id, name, rank }) => ({ id, name, from: rank, to: null }));
  return { entered, left, standings };
}

function differs(seen: SeenValue, now: Value): boolean {
  if (now.mentions !== undefined) return Math.abs(Number(now.value) - Number(seen.value)) >= OPINION_STEP;
  const spelt = ({ value }: SeenValue): string => JSON.stringify([value].flat().sort());
  return spelt(seen) !== spelt(now);
}

/** Against the values as last reported, so that small steps add up. An estimate says nothing of the rival. */
export function valueMoves(
  before: SeenValue[],
  values: Value[],
): { moves: Omit<Following["values"][number], "rival">[]; seen: SeenValue[] } {
  const seen = new Map(before.map((value) => [value.feature, value]));
  const moves = [];
  for (const now of values.filter(({ estimate }) => !estimate)) {
    const { feature, value, text } = now;
    const former = seen.get(feature);
    if (former && !differs(former, now)) continue;
    if (former) moves.push({ feature, from: { value: former.value, text: former.text }, to: { value, text } });
    seen.set(feature, { feature, value, text });
  }
  return { moves, seen: [...seen.values()] };
}
