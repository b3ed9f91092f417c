import { TOKEN_DIMENSIONS } from "../../core/language-model.ts";
import { cosine, stored } from "./encoding/clauses.ts";

/** The mean direction of some stored vectors. */
export function centroidOf(vectors: readonly Int8Array[]): Int8Array {
  const sum = new Float32Array(TOKEN_DIMENSIONS);
  for (const vector of vectors) for (let at = 0; at < TOKEN_DIMENSIONS; at++) sum[at] += vector[at];
  return stored(sum);
}

/**
 * Agglomerative clustering with average linkage, by the nearest-neighbour chain algorithm: groups are joined while the
 * mean similarity between their members is at least `least`. Gives positions, the largest group first. Time and memory
 * are quadratic, so it is for a sample of a few thousand.
 */
export function clusters(count: number, similarity: (a: number, b: number) => number, least: number): number[][] {
  const table = new Float32Array(count * count);
  for (let a = 0; a < count; a++)
    for (let b = 0; b < a; b++) table[a * count + b] = table[b * count + a] = similarity(a, b);
  const members = Array.from({ length: count }, (_, at) => [at]);
  const open = new Set(members.keys());
  const chain: number[] = [];
  while (open.size > 0) {
    if (chain.length === 0) chain.push(open.values().next().value as number);
    const [last, before] = [chain[chain.length - 1], chain.at(-2)];
    // A tie goes to the group before, or the chain could run in a circle.
    let nearest = before;
    for (const other of open) {
      if (other !== last && (nearest === undefined || table[last * count + other] > table[last * count + nearest]))
        nearest = other;
    }
    if (nearest === undefined || table[last * count + nearest] < least) open.delete(chain.pop() as number);
    else if (nearest !== before) chain.push(nearest);
    else {
      const share = members[last].length / (members[last].length + members[nearest].length);
      for (const other of open) {
        const mean = share * table[last * count + other] + (1 - share) * table[nearest * count + other];
        table[last * count + other] = table[other * count + last] = mean;
      }
      members[last].push(...members[nearest].splice(0));
      open.delete(nearest);
      chain.length -= 2;
    }
  }
  return members.filter(({ length }) => length > 0).sort((a, b) => b.length - a.length);
}

/** The candidate whose vector lies nearest, with its cosine. */
export function nearestTo<Candidate extends { vector: Int8Array }>(
  vector: Int8Array,
  candidates: readonly Candidate[],
) {
  return candidates
    .map((candidate) => ({ ...candidate, nearness: cosine(vector, candidate.vector) }))
    .reduce((a, b) => (b.nearness > a.nearness ? b : a));
}

/** The position of the nearest of some vectors, with its cosine. Of none, it is -1. */
export function nearestOf(vector: Int8Array, others: readonly Int8Array[]): { at: number; nearness: number } {
  let [nearest, best] = [-1, -2];
  for (let at = 0; at < others.length; at++) {
    const nearness = cosine(vector, others[at]);
    if (nearness > best) [nearest, best] = [at, nearness];
  }
  return { at: nearest, nearness: best };
}
