import { percent } from "../../core/wording.ts";
import { groupByProduct, namesAnOption } from "../indexing/product-names.ts";
import type { ScopeDefinition } from "../market-file/definition.ts";
import type { ColumnFeatures } from "./column-features.ts";
import { says } from "./headings.ts";
import { best, knownNumbers, type Profile, shareOf } from "./profile.ts";
import type { Sample } from "./sample.ts";

type Rule = (item: number, rival: number) => boolean;

export interface DraftedScope {
  scope: ScopeDefinition;
  reasons: Map<keyof ScopeDefinition, string>;
  columns: Profile[];
}

const DISTANCES_KM = [5, 10, 25, 50, 100];
const PRICE_GAPS = [50, 100];
/** A rule of taste must leave three items in four this many rivals to choose from. */
const ENOUGH_RIVALS = 15;
/** Another town or another kind of thing is no rival even in a small market. */
const FEWEST_RIVALS = 3;
const PROBES = 200;
const NOBODY = /^(independent|indie|private|generic|unbranded|other|various|no brand)$/i;
const KM_PER_DEGREE = 111.2;

const filledShare = ({ filled, cells }: Profile) => filled / cells.length;

function sameIn({ cells }: Profile): Rule {
  const keys = cells.map((cell) => cell.toLowerCase());
  return (item, rival) => !keys[item] || keys[item] === keys[rival];
}

function findCoordinate(
  columns: readonly Profile[],
  sense: "latitude" | "longitude",
  limit: number,
): Profile | undefined {
  return best(columns, (column) => {
    const inRange = column.numbers && knownNumbers(column).every((degrees) => Math.abs(degrees) <= limit);
    return says(column.name, sense) && !!inRange && filledShare(column) >= 0.8 && column.counts.length > 1 && 1;
  });
}

/** Adds each rule at its tightest setting that still leaves items enough rivals. */
export function draftScope({ columns: all, rows, sampled }: Sample, { price, kind }: ColumnFeatures): DraftedScope {
  const columns = all.filter((column) => !column.personal && !column.fault);
  const drafted: DraftedScope = { scope: {}, reasons: new Map(), columns: [] };
  const { scope, reasons } = drafted;
  const everyone = Array.from({ length: sampled }, (_, at) => at);
  const probes = everyone.filter((at) => at % Math.ceil(sampled / PROBES) === 0);
  let rivals = probes.map((item) => everyone.filter((rival) => rival !== item));

  function adopt(rule: Rule, least: number, ...used: Profile[]): boolean {
    const left = rivals.map((list, at) => list.filter((rival) => rule(probes[at], rival)));
    const quartile = left.map(({ length }) => length).sort((a, b) => a - b)[Math.floor(left.length / 4)];
    if ((quartile * rows) / sampled < least) return false;
    rivals = left;
    drafted.columns.push(...used);
    return true;
  }
  function add(key: "same" | "different", column: Profile, reason: string): void {
    scope[key] = [...(scope[key] ?? []), column.name];
    reasons.set(key, `${reasons.get(key) ?? ""} ${reason}`.trim());
  }

  const lat = findCoordinate(columns, "latitude", 90);
  const lon = findCoordinate(columns, "longitude", 180);
  const town = best(
    columns,
    (column) =>
      says(column.name, "town") &&
      column.kind === "category" &&
      filledShare(column) >= 0.9 &&
      column.counts.length > 1 &&
      1,
  );
  if (town && !(lat && lon) && adopt(sameIn(town), FEWEST_RIVALS, town))
    add("same", town, "A rival is in the same town.");
  if (kind?.kind === "category" && filledShare(kind) >= 0.9 && adopt(sameIn(kind), FEWEST_RIVALS, kind)) {
    add("same", kind, "A rival is the same kind of thing.");
  }

  for (const [sense, reason] of [
    ["owner", "Items of one owner or brand are not each other's rivals."],
    ["family", "Variants of one product are not each other's rivals."],
  ] as const) {
    const column = best(columns, (candidate) => {
      const named = says(candidate.name, sense) && !candidate.counts.some(([value]) => NOBODY.test(value));
      return (
        named && filledShare(candidate) >= 0.95 && candidate.uniqueness < 1 && (says(candidate.name, "id") ? 2 : 1)
      );
    });
    if (!column) continue;
    const same = sameIn(column);
    if (adopt((item, rival) => !column.cells[item] || !same(item, rival), FEWEST_RIVALS, column))
      add("different", column, reason);
  }

  if (lat?.numbers && lon?.numbers) {
    const [north, east] = [lat.numbers.values, lon.numbers.values];
    const apart = (a: number, b: number) =>
      KM_PER_DEGREE * Math.hypot(north[a] - north[b], (east[a] - east[b]) * Math.cos((north[a] * Math.PI) / 180));
    const fits = (least: number) => (km: number) =>
      adopt((a, b) => Number.isNaN(north[a]) || apart(a, b) <= km, least, lat, lon);
    const km = DISTANCES_KM.find(fits(2 * ENOUGH_RIVALS)) ?? DISTANCES_KM.slice(-2).find(fits(FEWEST_RIVALS));
    if (km) {
      scope.near = { lat: lat.name, lon: lon.name, km };
      reasons.set("near", "A short distance that still leaves most items rivals to choose from.");
    }
  }

  if (price?.numbers && filledShare(price) >= 0.5) {
    const prices = price.numbers.values;
    const alike =
      (gap: number): Rule =>
      (a, b) =>
        Number.isNaN(prices[a]) || Math.max(prices[a], prices[b]) <= Math.min(prices[a], prices[b]) * (1 + gap / 100);
    const gap = PRICE_GAPS.find((candidate) => adopt(alike(candidate), ENOUGH_RIVALS, price));
    if (gap) {
      scope.within = { [price.name]: `${gap}%` };
      const unpriced =
        filledShare(price) < 0.995
          ? ` The ${percent(1 - filledShare(price))} of items without a price are left out as rivals of those with one.`
          : "";
      reasons.set("within", `The dearer of two rivals costs at most ${1 + gap / 100} times the cheaper.${unpriced}`);
    }
  }
  return drafted;
}

export const VARIANTS_REASON = "Several names start with the same maker and model: colours or kits of one product.";

/** Whether the names are product titles with model codes, and some name the same model. */
export function namesVariants(names: Profile | undefined): boolean {
  if (!names) return false;
  const coded = shareOf(names.cells, namesAnOption);
  const groups = groupByProduct(names.cells);
  return coded >= 0.5 && groups.length > 0 && groups.every(({ length }) => length <= names.cells.length / 3);
}
