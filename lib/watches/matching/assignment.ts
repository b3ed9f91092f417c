import { logistic } from "../../core/chances.ts";
import { groupBy } from "../pages/text.ts";
import type { Features } from "./features.ts";
import { LEAST_SCORE, type Link, type Links, SHIPPED_MODEL, scoreOf } from "./links.ts";

/** A user's word on a pair. */
export interface Verdict {
  ours: string;
  theirs: string;
  same: boolean;
}

export interface Match extends Pick<Link, "ours" | "theirs" | "packs"> {
  by: NonNullable<Link["by"]> | "name" | "user";
  chance: number;
}

/** From this chance on a match is used. */
const SURE = 0.8;
/** A pair with lower log odds of its own is not sure, however little competes with it. */
const LEAST_SURE_SCORE = -1.5;
/** Below this chance, alone and in context, a pair is not worth a user's time. */
const DOUBTFUL = 0.02;
/** A lead of more log odds than this says no more. */
const CLEAR_LEAD = 5;
/** What a shared code adds to a pair's log odds when it competes with others. */
const CODE_WORTH = 10;

const clamp = (value: number, limit: number): number => Math.max(-limit, Math.min(limit, value));
const strengthOf = ({ score, by, isDoubtful }: Link): number =>
  isDoubtful ? Math.min(score, 0) : score + (by ? CODE_WORTH : 0);
/** A product in the same pack and currency comes before any other, and so has no other to fear. */
const isSecondBest = ({ packs, isIncomparable }: Link): boolean => Boolean(packs ?? isIncomparable);

/** For each link: its score, its leads over the other links of its two products, and how much the shops have in common. */
export function contextFeatures({ links, seen }: Pick<Links, "links" | "seen">): Features[] {
  const sides = (["ours", "theirs"] as const).map((end) => ({ end, groups: groupBy(links, (link) => link[end]) }));
  const shares = sides.map(({ groups }, side) => {
    let matched = 0;
    for (const group of groups.values()) matched += logistic(Math.max(...group.slice(0, 100).map(strengthOf)));
    return (matched + 5) / (Object.keys(seen[side]).length + 10);
  });
  const overlap = Math.max(...shares);
  for (const { groups } of sides)
    for (const group of groups.values()) group.sort((a, b) => strengthOf(b) - strengthOf(a));
  return links.map((link) => {
    const leads = sides.map(({ end, groups }) => {
      const next = groups
        .get(link[end])
        ?.find((other) => other !== link && (isSecondBest(link) || !isSecondBest(other)));
      return clamp(strengthOf(link) - (next ? strengthOf(next) : LEAST_SCORE), CLEAR_LEAD) / CLEAR_LEAD;
    });
    const [least, most] = [Math.min(...leads), Math.max(...leads)];
    const score = clamp(strengthOf(link), -LEAST_SCORE) / 2;
    const weak = Math.min(0, score - 0.5);
    return { bias: 1, score, weak, least, most, ahead: Math.max(0, least), overlap: 2 * overlap - 1 };
  });
}

/**
 * Gives each product one match at most. Users' verdicts come first, of which the later one wins, then codes, then names.
 * `doubtful` has the best remaining pairs of the products that are left.
 */
export function assign(
  linked: Pick<Links, "links" | "seen">,
  verdicts: Verdict[] = [],
  model = SHIPPED_MODEL,
): { sure: Match[]; doubtful: Match[] } {
  const contexts = contextFeatures(linked);
  const rejected = new Set(verdicts.flatMap(({ ours, theirs, same }) => (same ? [] : `${ours} ${theirs}`)));
  const ranked = linked.links
    .map((link, at) => {
      const { least } = contexts[at];
      const isSettled = !link.isDoubtful && (link.by === "gtin" || (link.by === "partNumber" && least > 0.5));
      const chance = isSettled ? 1 : logistic(scoreOf(contexts[at], model.context));
      // Of two that score the same, neither can be picked.
      const isSure =
        isSettled || (chance >= SURE && least > 0 && strengthOf(link) > LEAST_SURE_SCORE && !link.isDoubtful);
      const rank = 4 * Number(!isSecondBest(link) && isSure) + Number(isSettled && link.by === "gtin") + chance;
      return { link, chance, isSure, rank };
    })
    .filter(({ link }) => !rejected.has(`${link.ours} ${link.theirs}`))
    .sort((a, b) => b.rank - a.rank || b.link.score - a.link.score);

  const [ourTaken, theirTaken] = [new Set<string>(), new Set<string>()];
  const isFree = ({ ours, theirs }: Verdict | Link) => !ourTaken.has(ours) && !theirTaken.has(theirs);
  const sure: Match[] = [];
  const take = (match: Match, into = sure) => {
    ourTaken.add(match.ours);
    theirTaken.add(match.theirs);
    into.push(match);
  };
  const matchOf = ({ link: { ours, theirs, packs, by }, chance }: (typeof ranked)[number]): Match => {
    return { ours, theirs, packs, by: by ?? "name", chance };
  };
  for (const verdict of verdicts.toReversed()) {
    if (verdict.same && isFree(verdict)) take({ ours: verdict.ours, theirs: verdict.theirs, by: "user", chance: 1 });
  }
  for (const entry of ranked) if (entry.isSure && isFree(entry.link)) take(matchOf(entry));

  const open = ranked.filter(
    ({ link, chance }) => isFree(link) && (link.by || Math.max(chance, logistic(link.score)) >= DOUBTFUL),
  );
  const doubtful: Match[] = [];
  // An offer is put forward for a second product only if that has no other candidate.
  for (const mayRepeat of [false, true]) {
    for (const entry of open) {
      if (mayRepeat ? ourTaken.has(entry.link.ours) : !isFree(entry.link)) continue;
      take(matchOf(entry), doubtful);
    }
  }
  return { sure, doubtful };
}
