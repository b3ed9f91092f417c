const FLAGS = new Map<string, number>([
  ...["true", "t", "yes", "y", "1"].map((word) => [word, 1] as const),
  ...["false", "f", "no", "n", "0"].map((word) => [word, 0] as const),
]);

/** 1 for a way to say yes, 0 for a way to say no, and otherwise NaN. */
export const parseFlag = (text: string): number => FLAGS.get(text.trim().toLowerCase()) ?? Number.NaN;
