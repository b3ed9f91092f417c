/* The `closest` and `scope` sections of a draft: what makes a rival close, and what rules one out. */

import { listed, spoken } from "../../core/wording.ts";
import { type ClosestDefinition, FACTOR_NAMES, type FactorName, factorFeatures } from "../market-file/closest.ts";
import type { MarketDefinition, ScopeDefinition } from "../market-file/definition.ts";
import type { Verdict } from "./column-features.ts";
import type { Sample } from "./pile.ts";
import { spread } from "./profile.ts";
import { type Column, playing, type Role } from "./roles/roles.ts";
import type { Guess } from "./schema.ts";

/** A rule must leave three items in four this many rivals. */
const FEWEST_RIVALS = 3;
const NOBODY = /^(independent|indie|private|generic|unbranded|other|various|no brand)$/i;
const INTRODUCTION =
  "What makes a rival close. These likenesses are multiplied: `weight: 2` counts one twice, and `weight: 0` drops it.";

const named = (names: string[]): string =>
  listed([...names.slice(0, 6).map(spoken), ...(names.length > 6 ? [`${names.length - 6} more`] : [])]);

/** Each factor that the market will have data for. */
export function draftClosest(draft: MarketDefinition, columns: readonly Column[], verdicts: readonly Verdict[]) {
  const [[lat], [lon], [fame]] = [playing(columns, "lat"), playing(columns, "lon"), playing(columns, "fame")];
  const columnOf = (name: string) => verdicts.find(({ feature }) => feature?.name === name)?.column;
  const { kind, price, specs: numbers, extras: others } = factorFeatures(draft);
  // A score is a verdict, and what lies nearby is the place again. Neither says what an item is.
  const specs = numbers.filter((name) => columnOf(name)?.role !== "score" && !/nearby|dist/.test(name));
  const { reviews, segments, items } = draft;
  const hasNeeds = Boolean(reviews ?? segments);
  // Needs compare what customers ask for. Nobody asks for a list of ingredients, though it says what an item is.
  const extras = hasNeeds
    ? others.filter((name) => draft.features[name].fixed && columnOf(name)?.kind === "list")
    : others;

  const reasons: Record<FactorName, string | false | undefined> = {
    kind: kind.length > 0 && `The same kind of thing, by ${named(kind)}. Kinds that often go together count in part.`,
    place: lat && lon && "Near each other. Add `km: 2.5` to say at what distance the likeness is a half.",
    price: price.length > 0 && "A like price: the smaller over the larger.",
    words: `Words that their names${items?.about?.length ? " and descriptions" : ""} share, brands aside.`,
    specs:
      specs.length > 0
        ? `Alike in ${named(specs)}. \`features: [a, b]\` chooses others.`
        : items?.variantsByName && "Alike in the sizes that their names give, such as 64GB.",
    talk: reviews && "Their reviewers talk of the same things.",
    activity: reviews?.date && "In business at the same time, by the dates of their reviews.",
    fame: (fame ?? reviews) && "The rival is about as well known, by its number of reviews.",
    extras: extras.length > 0 && `What both have, by ${named(extras)}.`,
    needs: hasNeeds && "They serve the same customers' needs. This mostly settles near ties.",
  };
  const settings: ClosestDefinition = {
    place: lat && lon && { lat: lat.name, lon: lon.name },
    specs: specs.length < numbers.length ? { features: specs } : undefined,
    extras: hasNeeds ? { features: extras } : undefined,
    fame: fame && { column: fame.name },
  };
  const factors = FACTOR_NAMES.filter((name) => reasons[name]);
  const written = [...factors, ...(settings.specs ? (["specs"] as const) : [])];
  const guesses: Guess[] = factors.map((name) => ({ path: ["closest", name], reason: reasons[name] as string }));
  return {
    closest: Object.fromEntries(written.map((name) => [name, { ...settings[name], weight: 1 }])),
    guesses: [{ path: ["closest"], reason: INTRODUCTION }, ...guesses],
  };
}

/** Only what truly rules a rival out. Kind, distance and price are matters of degree, and so factors of `closest`. */
export function draftScope({ columns, rows, drawn }: Sample): { scope: ScopeDefinition; guesses: Guess[] } {
  const rules: ["same" | "different", Role, string][] = [
    ["same", "town", "A rival is in the same town."],
    ["same", "currency", "Prices compare only within one currency."],
    ["different", "owner", "Items of one owner, or variants of one product, are not each other's rivals."],
    ["different", "brand", "Items of one brand are not each other's rivals."],
  ];
  const scope: ScopeDefinition = {};
  const reasons = { same: "", different: "" };
  const everyone = [...drawn.keys()];
  let probes = spread(everyone, 200).map((item) => ({ item, rivals: everyone.filter((rival) => rival !== item) }));
  for (const [key, role, reason] of rules.slice(playing(columns, "lat", "lon").length === 2 ? 1 : 0)) {
    const [column] = playing(columns, role).filter(
      ({ filled, distinct }) => filled >= 0.95 * drawn.length && distinct > 1 && distinct < filled,
    );
    if (!column || column.counts.some(([value]) => NOBODY.test(value))) continue;
    const cells = column.cells.map((cell) => cell.toLowerCase());
    const admits = (item: number, rival: number) => !cells[item] || (cells[item] === cells[rival]) === (key === "same");
    const left = probes.map(({ item, rivals }) => ({ item, rivals: rivals.filter((rival) => admits(item, rival)) }));
    const quartile = left.map(({ rivals }) => rivals.length).sort((a, b) => a - b)[Math.floor(left.length / 4)];
    if ((quartile * rows) / drawn.length < FEWEST_RIVALS) continue;
    probes = left;
    scope[key] = [...(scope[key] ?? []), column.name];
    reasons[key] = `${reasons[key]} ${reason}`.trim();
  }
  return {
    scope,
    guesses: Object.entries(reasons).flatMap(([key, reason]) => (reason ? { path: ["scope", key], reason } : [])),
  };
}
