import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/wording.ts";
import { factorFeatures, placeColumns } from "../../market-file/closest.ts";
import { isOrdering, meets, type Operator, parseCondition } from "../../market-file/conditions.ts";
import type { ScopeDefinition } from "../../market-file/definition.ts";
import { EARTH_KM, HALF_AT_KM, RADIANS } from "../closest/factors/place.ts";
import type { Numbers } from "../columns/numbers.ts";
import type { RowSet } from "../columns/row-set.ts";
import { findNamed, readsColumn } from "../features/feature.ts";
import { SetFeature } from "../features/set.ts";
import { REVIEW_COUNT } from "../input.ts";
import type { Market } from "../market.ts";
import { type ItemProfile, setOf } from "../profile.ts";
import type { ScopeRule } from "../schemas/items.ts";
import { comparesAmounts, listHolding, numbersNamed, reviewCountSource, type Source, sourceNamed } from "./sources.ts";

/** One rule of a scope, made for one item. */
export interface Rule {
  about: ScopeRule;
  /** Absent where the rule is skipped. */
  admits?: (row: number) => boolean;
  /** The rows that it admits, all at once, where a stored column can give them. */
  rows?: () => RowSet;
  /** `rows` holds some that it does not admit. */
  isRough?: boolean;
}

/** At this many times the distance that halves the likeness of places, hardly a customer would weigh both. */
const OUT_OF_REACH = 10;
/** 115 is within 15% of 100, though in binary 100 × 1.15 falls short of it. */
const ROUNDING = 1 + 1e-12;

function sharesValue(feature: SetFeature, codes: number[], wanted: boolean): (row: number) => boolean {
  const own = new Set(codes);
  return (row) => {
    const theirs = feature.codes(row);
    return theirs.length > 0 && theirs.some((code) => own.has(code)) === wanted;
  };
}

function comparison(about: ScopeRule, { at, column }: Source, operator: Operator, limit: number): Rule {
  return {
    about,
    admits: (row) => meets(at(row), operator, limit),
    rows: column && (() => column.rowsWhere(operator, limit)),
  };
}

function equalityRule(market: Market, profile: ItemProfile, kind: "same" | "different", typed: string): Rule {
  const source = sourceNamed(market, typed, "equality");
  const about = { kind, column: source.name, text: `${kind} ${source.name}` };
  if (source instanceof SetFeature) {
    const own = setOf(profile, source);
    return own.length === 0 ? { about } : { about, admits: sharesValue(source, source.codesOf(own), kind === "same") };
  }
  const own = source.of(profile);
  return Number.isNaN(own) ? { about } : comparison(about, source, kind === "same" ? "=" : "!=", own);
}

function withinRule(market: Market, profile: ItemProfile, typed: string, percentage: string): Rule {
  const source = numbersNamed(market, typed);
  const percent = Number.parseFloat(percentage);
  const about: ScopeRule = { kind: "within", column: source.name, text: `${source.name} within ${percent}%` };
  const own = source.of(profile);
  if (Number.isNaN(own)) return { about };
  const { column } = source;
  const factor = (1 + percent / 100) * ROUNDING;
  const [low, high] = own < 0 ? [own * factor, own / factor] : [own / factor, own * factor];
  return {
    about,
    admits: (row) => {
      const theirs = source.at(row);
      return theirs >= low && theirs <= high;
    },
    rows: column && (() => column.rowsBetween(low, high)),
  };
}

/** The rows in the box around a circle. Over a pole, or where longitudes wrap round, the box is the whole band. */
function rowsInBox(latitudes: Numbers, longitudes: Numbers, [lat, lon]: number[], radius: number): RowSet {
  const band = latitudes.rowsBetween(lat - radius, lat + radius);
  if (Math.abs(lat) + radius >= 90) return band;
  const width = (Math.asin(Math.sin(radius * RADIANS) / Math.cos(lat * RADIANS)) / RADIANS) * 1.001;
  const wraps =
    longitudes.countAtMost(lon + width - 360) > 0 || longitudes.countBelow(lon - width + 360) < longitudes.known;
  return wraps ? band : band.intersect(longitudes.rowsBetween(lon - width, lon + width));
}

function nearRule(market: Market, profile: ItemProfile, near: NonNullable<ScopeDefinition["near"]>): Rule {
  const [latitudes, longitudes] = [numbersNamed(market, near.lat), numbersNamed(market, near.lon)];
  const [lat, lon] = [latitudes.of(profile), longitudes.of(profile)];
  const about: ScopeRule = { kind: "near", text: `within ${near.km} km` };
  if (Number.isNaN(lat + lon)) return { about };
  const angle = Math.min(near.km / EARTH_KM, Math.PI);
  const band = (angle / RADIANS) * ROUNDING;
  const haversine = (degrees: number) => Math.sin((degrees * RADIANS) / 2) ** 2;
  const limit = haversine(band);
  const [north, east] = [latitudes.column, longitudes.column];
  const cosine = Math.cos(lat * RADIANS);
  return {
    about,
    admits: (row) => {
      const theirs = latitudes.at(row);
      if (!(Math.abs(theirs - lat) <= band)) return false;
      return (
        haversine(theirs - lat) + cosine * Math.cos(theirs * RADIANS) * haversine(longitudes.at(row) - lon) <= limit
      );
    },
    rows: north && east && (() => rowsInBox(north, east, [lat, lon], band)),
    isRough: true,
  };
}

function whereRule(market: Market, written: string): Rule {
  const condition = parseCondition(written);
  if (!condition) throw new InputError(`${quoted(written)} is no condition. Write one such as reviews>=10.`);
  const { name, operator, value } = condition;
  const held = isOrdering(operator) ? undefined : listHolding(market, name, value);
  const use = isOrdering(operator) || comparesAmounts(market, name, value) ? "order" : "equality";
  const source = name === REVIEW_COUNT ? reviewCountSource(market) : (held?.list ?? sourceNamed(market, name, use));
  const about: ScopeRule = { kind: "where", column: source.name, text: source.name + operator + value };
  if (source instanceof SetFeature) {
    return { about, admits: sharesValue(source, held ? [held.code] : [], operator === "=") };
  }
  return source.column?.known === 0 ? { about } : comparison(about, source, operator, source.parse(value));
}

export function rulesOf(market: Market, profile: ItemProfile, scope: ScopeDefinition): Rule[] {
  return [
    ...(scope.same ?? []).map((name) => equalityRule(market, profile, "same", name)),
    ...(scope.different ?? []).map((name) => equalityRule(market, profile, "different", name)),
    ...Object.entries(scope.within ?? {}).map(([name, percentage]) => withinRule(market, profile, name, percentage)),
    ...(scope.near ? [nearRule(market, profile, scope.near)] : []),
    ...(scope.where ?? []).map((written) => whereRule(market, written)),
  ];
}

/**
 * Needs know nothing of kind or place, so the rankings by needs would offer a dentist a fire station in another town.
 * Where the market file names those factors, and has no rule of its own for them, they narrow these rankings.
 */
export function rulesFromFactors(market: Market, profile: ItemProfile): Rule[] {
  const { definition, features } = market;
  const { closest: { kind, place } = {}, scope } = definition;
  const rules: Rule[] = [];
  const kinds = kind && kind.weight !== 0 ? findNamed(features, factorFeatures(definition).kind[0] ?? "") : undefined;
  if (kinds?.isSet && !scope?.same?.some((name) => readsColumn(kinds, name))) {
    const own = kinds.codesOf(setOf(profile, kinds));
    const about: ScopeRule = { kind: "same", column: kinds.name, text: `same ${kinds.name}` };
    rules.push({ about, admits: own.length > 0 ? sharesValue(kinds, own, true) : undefined });
  }
  const columns = place && place.weight !== 0 && !scope?.near && placeColumns(definition);
  if (columns) rules.push(nearRule(market, profile, { ...columns, km: OUT_OF_REACH * (place.km ?? HALF_AT_KM) }));
  return rules;
}
