import { columnKey } from "../../core/column-key.ts";
import { InputError } from "../../core/errors.ts";
import { didYouMean } from "../../core/suggest.ts";
import { listed, quoted } from "../../core/wording.ts";
import { cellKey } from "../engine/columns/strings.ts";
import type { Condition, History } from "./history.ts";
import type { Span } from "./periods.ts";
import type { Concentration } from "./schemas.ts";
import { chanceOfSoMany } from "./uncertainty.ts";
import { FEWEST } from "./verdicts.ts";

/** The chance that one answer names any concentration when there is none. */
const FALSE_ALARMS = 0.05;
/** However certain, a group must complain this many times as often as the rest. */
const LEAST_RATIO = 1.5;

export function attributeNamed({ attributes }: History, name: string): number {
  const found = attributes.findIndex((one) => columnKey(one.name) === columnKey(name));
  if (found >= 0) return found;
  const names = listed(attributes.map((one) => one.name)) || "none";
  throw new InputError(`The reviews have no attribute ${quoted(name)}. They have ${names}.`);
}

/** Reads filters such as `country=DE`. Values of one attribute are alternatives, and `country=` means those without one. */
export function conditionsOf(history: History, only: readonly string[]): Condition[] {
  const wanted = new Map<number, number[]>();
  for (const written of only) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(written) ?? [];
    if (!name)
      throw new InputError(`${quoted(written)} is not a filter. Write an attribute and its value, as in country=DE.`);
    const attribute = attributeNamed(history, name.trim());
    const { values } = history.attributes[attribute];
    const code = values.findIndex((one) => cellKey(one) === cellKey(value));
    if (code < 0) throw new InputError(`No review has the ${name} ${quoted(value)}.${didYouMean(value, values)}`);
    wanted.set(attribute, [...(wanted.get(attribute) ?? []), code]);
  }
  return [...wanted];
}

/**
 * For each topic, the group of reviews that complains of it most beyond chance, if any does. Every pair of a topic and a
 * value is one test against the other reviews that have a value, and the tests share FALSE_ALARMS (Bonferroni).
 */
export async function concentrations(
  history: Pick<History, "topics" | "attributes" | "countsBy">,
  rows: readonly number[],
  span: Span,
): Promise<(Concentration | undefined)[]> {
  const tests: { topic: number; found: Concentration }[] = [];
  for (const [at, { name: attribute, values }] of history.attributes.entries()) {
    const groups = [...(await history.countsBy(rows, at, span))].filter(([code]) => code > 0);
    const allRead = groups.reduce((sum, [, { read }]) => sum + read, 0);
    for (const topic of history.topics.keys()) {
      const all = groups.reduce((sum, [, { topics }]) => sum + topics[topic].negative, 0);
      for (const [code, { read, topics }] of groups) {
        if (Math.min(all, read, allRead - read) < FEWEST) continue;
        const { negative } = topics[topic];
        const others = { negative: all - negative, read: allRead - read };
        tests.push({ topic, found: { attribute, value: values[code], negative, read, others } });
      }
    }
  }
  const best: (Concentration | undefined)[] = [];
  const chances: number[] = [];
  for (const { topic, found } of tests) {
    const { negative, read, others } = found;
    if (negative < FEWEST || negative / read < (LEAST_RATIO * others.negative) / others.read) continue;
    const chance = chanceOfSoMany([negative, read], [others.negative, others.read]);
    if (chance < (chances[topic] ?? FALSE_ALARMS / tests.length)) [best[topic], chances[topic]] = [found, chance];
  }
  return best;
}
