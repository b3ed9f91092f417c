import { centroidOf, clusters, nearestOf } from "../clustering.ts";
import { cosine } from "../encoding/clauses.ts";

/** Clustering is quadratic, so more vectors than this are first cut into blocks of like ones. */
const BLOCK = 1500;
const BISECTION_ROUNDS = 4;
/** One or two wordings are a stray way to say something, if a larger group lies near. */
const FEWEST_WORDINGS = 3;
const SMALL_GROUP = 4;
/** A group holds two causes if each half has so many wordings, and the halves lie so many times their width apart. */
const [FEWEST_IN_A_HALF, APART] = [4, 1.5];

/** The cosines that join: the mean between two groups' members, that of their centres, and that of a stray with a centre. */
export interface Closeness {
  members: number;
  centres: number;
  strays: number;
}

interface Point {
  vector: Int8Array;
}

export const centreOf = (points: readonly Point[]): Int8Array => centroidOf(points.map(({ vector }) => vector));

/** Spherical 2-means, started from the point farthest from the centre and the one farthest from that. */
function bisect<Member extends Point>(points: Member[]): Member[][] {
  const farthestFrom = (from: Int8Array) =>
    points.reduce((a, b) => (cosine(from, b.vector) < cosine(from, a.vector) ? b : a)).vector;
  const outlier = farthestFrom(centreOf(points));
  let centres = [outlier, farthestFrom(outlier)];
  let halves: Member[][] = [];
  for (let round = 0; round < BISECTION_ROUNDS; round++) {
    halves = [[], []];
    for (const point of points) halves[nearestOf(point.vector, centres).at].push(point);
    centres = halves.map(centreOf);
  }
  return halves;
}

function blocksOf<Member extends Point>(points: Member[]): Member[][] {
  if (points.length <= BLOCK) return [points];
  const [larger, smaller] = bisect(points).sort((a, b) => b.length - a.length);
  // Vectors that are nearly all the same would be peeled off a few at a time.
  const evened = Math.max(0, Math.ceil(points.length / 10) - smaller.length);
  return [larger.slice(evened), [...smaller, ...larger.slice(0, evened)]].flatMap(blocksOf);
}

/** The mean of 1 − cosine over the pairs of different points, from a sample that is plenty for a mean. */
function distance(some: readonly Point[], others: readonly Point[]): number {
  const pairs = some
    .slice(0, 40)
    .flatMap((a) => others.slice(0, 40).flatMap((b) => (a === b ? [] : 1 - cosine(a.vector, b.vector))));
  return pairs.reduce((sum, one) => sum + one, 0) / pairs.length;
}

/** "The shower is cold" lies as near to "the shower is tiny" as to "no hot water". Only the gap between groups tells. */
function causesIn<Member extends Point>(group: Member[]): Member[][] {
  if (group.length < 2 * FEWEST_IN_A_HALF) return [group];
  const [a, b] = bisect(group);
  const areTwo =
    Math.min(a.length, b.length) >= FEWEST_IN_A_HALF &&
    distance(a, b) >= (APART * (distance(a, a) + distance(b, b))) / 2;
  return areTwo ? [a, b] : [group];
}

/** In a small group every member lies near a centre that it helped to make. It must lie near that of the others. */
function withoutOutliers<Member extends Point>(group: Member[], least: number): Member[][] {
  if (group.length === 1 || group.length > SMALL_GROUP) return [group];
  const isOutlier = (member: Member) => cosine(member.vector, centreOf(group.filter((one) => one !== member))) < least;
  const outliers = group.filter(isOutlier);
  const rest = group.filter((member) => !outliers.includes(member));
  return [rest, ...outliers.map((member) => [member])].filter(({ length }) => length > 0);
}

/** Groups the points that say the same, the largest group first. */
export function groupsOf<Member extends Point>(points: Member[], least: Closeness): Member[][] {
  const linked = blocksOf(points)
    .flatMap((block) =>
      clusters(block.length, (a, b) => cosine(block[a].vector, block[b].vector), least.members).map((positions) =>
        positions.sort((a, b) => a - b).map((at) => block[at]),
      ),
    )
    .flatMap((group) => withoutOutliers(group, least.strays));
  const parts = linked
    .filter(({ length }) => length >= FEWEST_WORDINGS)
    .flatMap((whole) => causesIn(whole).map((members) => ({ whole, members, centre: centreOf(members) })));
  const likeness = (a: number, b: number) =>
    parts[a].whole === parts[b].whole ? -1 : cosine(parts[a].centre, parts[b].centre);
  const groups = clusters(parts.length, likeness, least.centres).map((twins) =>
    twins.flatMap((at) => parts[at].members),
  );
  const centres = groups.map(centreOf);
  for (const strays of linked.filter(({ length }) => length < FEWEST_WORDINGS)) {
    const { at, nearness } = nearestOf(centreOf(strays), centres);
    if (nearness >= least.strays) groups[at].push(...strays);
    else groups.push(strays);
  }
  return groups.sort((a, b) => b.length - a.length);
}
