import { cosine } from "./encoding/stored-vectors.ts";

/**
 * Agglomerative clustering with average linkage, by the nearest-neighbour chain algorithm: groups are joined while the
 * mean similarity between their members is at least `least`. Gives positions, the largest group first. Time and memory
 * are quadratic, so it is for a sample of a few thousand. `similarities` gives those of one member with all before it.
 */
export function clusters(
  count: number,
  similarities: (member: number) => ArrayLike<number>,
  least: number,
): number[][] {
  const table = new Float32Array(count * count);
  for (let a = 0; a < count; a++) {
    const row = similarities(a);
    for (let b = 0; b < a; b++) table[a * count + b] = table[b * count + a] = row[b];
  }
  const members = Array.from({ length: count }, (_, at) => [at]);
  const open = [...members.keys()];
  const close = (group: number) => open.splice(open.indexOf(group), 1);
  const chain: number[] = [];
  while (open.length > 0) {
    if (chain.length === 0) chain.push(open[0]);
    const [last, before] = [chain[chain.length - 1], chain.at(-2)];
    // A tie goes to the group before, or the chain could run in a circle.
    let nearest = before;
    for (const other of open) {
      if (other !== last && (nearest === undefined || table[last * count + other] > table[last * count + nearest]))
        nearest = other;
    }
    if (nearest === undefined || table[last * count + nearest] < least) close(chain.pop() as number);
    else if (nearest !== before) chain.push(nearest);
    else {
      const share = members[last].length / (members[last].length + members[nearest].length);
      for (const other of open) {
        const mean = share * table[last * count + other] + (1 - share) * table[nearest * count + other];
        table[last * count + other] = table[other * count + last] = mean;
      }
      members[last].push(...members[nearest].splice(0));
      close(nearest);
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
