export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The chances of several options, from their scores. */
export function softmax<Scores extends number[] | Float32Array>(scores: Scores): Scores {
  const top = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  let total = 0;
  for (const each of odds) total += each;
  return odds.map((each) => each / total) as Scores;
}
