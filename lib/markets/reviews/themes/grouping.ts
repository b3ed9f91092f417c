import { clusters } from "../clustering.ts";
import { centroidOf, cosine, VectorTable } from "../encoding/stored-vectors.ts";

/** Clustering is quadratic, so more vectors than this are first cut into blocks of like ones. */
const BLOCK = 1500;
const BISECTION_ROUNDS = 4;
/** One or two wordings are a stray way to say something, if a larger group lies near. */
const FEWEST_WORDINGS = 3;
const SMALL_GROUP = 4;
const FEWEST_TO_SPLIT = 8;
/** The mean cosine within a bunch, once its group's centre is taken out, and the least share of the group that it has. */
const [BUNCHED, BUNCH_SHARE] = [0.1, 1 / 6];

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

export const tableOf = (points: readonly Point[]): VectorTable => new VectorTable(points.map(({ vector }) => vector));

function linkedGroups<Member extends Point>(points: Member[], least: number): Member[][] {
  const table = tableOf(points);
  const groups = clusters(points.length, (at) => table.cosines(points[at].vector, at), least);
  return groups.map((positions) => positions.map((at) => points[at]));
}

/** Spherical 2-means, started from the point farthest from the centre and the one farthest from that. */
function bisect<Member extends Point>(points: Member[]): Member[][] {
  const farthestFrom = (from: Int8Array) =>
    points.reduce((a, b) => (cosine(from, b.vector) < cosine(from, a.vector) ? b : a)).vector;
  const outlier = farthestFrom(centreOf(points));
  let centres = [outlier, farthestFrom(outlier)];
  let halves: Member[][] = [];
  for (let round = 0; round < BISECTION_ROUNDS; round++) {
    halves = [[], []];
    const table = new VectorTable(centres);
    for (const point of points) halves[table.nearest(point.vector).at].push(point);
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

/**
 * "The shower is cold" lies as near to "the shower is tiny" as to "no hot water". With what a whole group shares taken
 * out, the wordings of one cause scatter, and those of several causes fall into bunches.
 */
function causesIn<Member extends Point>(group: Member[]): Member[][] {
  if (group.length < FEWEST_TO_SPLIT) return [group];
  const centre = centreOf(group);
  const rests = group.map((member) => {
    const along = cosine(member.vector, centre);
    return { member, vector: centroidOf([member.vector, centre], [1, -along]) };
  });
  const bunches = linkedGroups(rests, BUNCHED);
  const causes = bunches.filter(({ length }) => length >= Math.max(FEWEST_WORDINGS, BUNCH_SHARE * group.length));
  if (causes.length < 2) return [group];
  const centres = new VectorTable(causes.map(centreOf));
  for (const rest of bunches.slice(causes.length).flat()) causes[centres.nearest(rest.vector).at].push(rest);
  // The smaller bunches may be wordings of one cause, so they are parted only if they still bunch without the largest.
  const [largest, ...others] = causes.map((cause) => cause.map(({ member }) => member));
  return [largest, ...causesIn(others.flat())];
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
    .flatMap((block) => linkedGroups(block, least.members))
    .flatMap((group) => withoutOutliers(group, least.strays));
  const parts = linked
    .filter(({ length }) => length >= FEWEST_WORDINGS)
    .flatMap((whole) => causesIn(whole).map((members) => ({ whole, members, vector: centreOf(members) })));
  const table = tableOf(parts);
  const likeness = (a: number) =>
    table.cosines(parts[a].vector, a).map((nearness, b) => (parts[a].whole === parts[b].whole ? -1 : nearness));
  const groups = clusters(parts.length, likeness, least.centres).map((twins) =>
    twins.flatMap((at) => parts[at].members),
  );
  const centres = new VectorTable(groups.map(centreOf));
  for (const strays of linked.filter(({ length }) => length < FEWEST_WORDINGS)) {
    const { at, nearness } = centres.nearest(centreOf(strays));
    if (nearness >= least.strays) groups[at].push(...strays);
    else groups.push(strays);
  }
  return groups.sort((a, b) => b.length - a.length);
}
