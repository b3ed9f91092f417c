import type { Following } from "./report.ts";

// The web app uses these too, so this file imports types alone.

/** `InStock` gives "in stock". */
export const availabilityInWords = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();

export function valueMove({ feature, from, to }: Following["values"][number]): string {
  const [before, after] = [from.value, to.value];
  if (!Array.isArray(before) || !Array.isArray(after) || (before.length === 1 && after.length === 1)) {
    return `${feature} ${from.text} → ${to.text}`;
  }
  const listed = (verb: string, values: string[], others: string[]): string[] => {
    const own = values.filter((value) => !others.includes(value));
    return own.length > 0 ? [`${verb} ${own.join(", ")}`] : [];
  };
  return `${feature} ${[...listed("gained", after, before), ...listed("lost", before, after)].join("; ")}`;
}
