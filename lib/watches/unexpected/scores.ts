/** How much more they say something than we do: 0 if no more, 1 if we never say it. */
export const unexpectedness = (ourTf: number, theirTf: number): number =>
  theirTf > 0 ? Math.max(0, 1 - ourTf / theirTf) : 0;
