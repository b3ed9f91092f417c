import { InputError, LimitError } from "../../../core/errors.ts";
import { whole } from "../../../core/wording.ts";
import { MAX_NEEDS, MAX_SEGMENTS } from "../../limits.ts";
import { byCodeUnit } from "../columns/strings.ts";
import { type Feature, hasDirection } from "../features/feature.ts";
import type { SetFeature } from "../features/set.ts";
import { type ValueNamer, valueNamer } from "../features/synonyms.ts";
import type { MarketInput, SegmentRow } from "../input.ts";
import { NO_ITEM, type StoredTally } from "../tally.ts";
import { featureNeed, type Need, parseNeed, splitNeeds } from "./needs.ts";

export interface CountedSegments {
  /** Those that some segment has, in order of feature and name. */
  needs: Need[];
  /** The largest first. */
  segments: { needs: number[]; customers: number }[];
  /** What `minCustomers` took away. */
  dropped: { segments: number; customers: number };
}

/** A split review's parts need not add up exactly. */
const ROUNDING = 1e-9;

function tooManySegments(): LimitError {
  return new LimitError(
    `Customers fall into more than ${whole(MAX_SEGMENTS)} segments. ` +
      "Use fewer features, or `always` on fewer categorical ones.",
  );
}

function compareLists(a: readonly number[], b: readonly number[]): number {
  const differs = a.findIndex((entry, at) => entry !== b[at]);
  return differs < 0 || differs >= b.length ? a.length - b.length : a[differs] - b[differs];
}

class SegmentCounter {
  readonly #features: readonly Feature[];
  readonly #needs: Need[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #alwaysScalar: number[];
  readonly #alwaysSets: { feature: SetFeature; position: number; needByCode: number[] }[];
  /** By segment, and then by how many ways a review was split: whole counts add up the same in any order. */
  readonly #counts = new Map<string, number[]>();

  constructor(features: readonly Feature[]) {
    const always = features.filter((feature) => feature.definition.always && hasDirection(feature));
    this.#features = features;
    this.#alwaysScalar = always.filter(({ isSet }) => !isSet).map((one) => this.#number(featureNeed(features, one)));
    this.#alwaysSets = always
      .filter((feature) => feature.isSet)
      .map((feature) => ({ feature, position: features.indexOf(feature), needByCode: [] }));
  }

  addReviews({ mentions, entries }: StoredTally): void {
    const needByMention = mentions.map((mention) => {
      const [name, ...value] = mention.split("=");
      const feature = this.#features.find((candidate) => candidate.name === name);
      if (!feature || !hasDirection(feature)) return undefined;
      return this.#number(featureNeed(this.#features, feature, value.join("=") || undefined));
    });
    for (const [reviews, row, ...mentioned] of entries) {
      const needs = mentioned.flatMap((mention) => needByMention[mention] ?? []);
      if (needs.length === 0) continue;
      const ways = row === NO_ITEM ? [needs] : this.#splitByItem(needs, row);
      for (const way of ways) this.#add(way, reviews, ways.length);
    }
  }

  addRows(rows: Iterable<SegmentRow>, nameValue: ValueNamer): void {
    const parsed = new Map<string, number>();
    const numberOf = (written: string) => {
      const number = parsed.get(written) ?? this.#number(parseNeed(this.#features, written, nameValue));
      parsed.set(written, number);
      return number;
    };
    // A threshold says for itself which way its customers lean.
    const isNeed = (need: number) =>
      this.#needs[need].threshold || hasDirection(this.#features[this.#needs[need].feature]);
    for (const { needs: written, customers, place } of rows) {
      if (!(customers >= 0 && customers <= Number.MAX_SAFE_INTEGER)) {
        throw new InputError("A count of customers is 0 or more.", { ...place, column: "customers" });
      }
      let needs: number[];
      try {
        needs = splitNeeds(this.#features, written).map(numberOf).filter(isNeed);
      } catch (cause) {
        throw cause instanceof InputError ? new InputError(cause.reason, { column: "needs", ...place }) : cause;
      }
      if (needs.length > 0 && customers > 0) this.#add(needs, customers, 1);
    }
  }

  finish(minCustomers: number): CountedSegments {
    const all = Array.from(this.#counts, ([key, byWays]) => ({
      needs: key.split(",").map(Number),
      customers: byWays.reduce((sum, count, ways) => sum + count / ways, 0),
    }));
    const isKept = ({ customers }: { customers: number }) => customers >= minCustomers * (1 - ROUNDING);
    const kept = all.filter(isKept);
    const dropped = Float64Array.from(all.filter((segment) => !isKept(segment)).map(({ customers }) => customers));

    const used = [...new Set(kept.flatMap(({ needs }) => needs))].sort((a, b) => {
      const [one, other] = [this.#needs[a], this.#needs[b]];
      return one.feature - other.feature || byCodeUnit(one.name, other.name);
    });
    const positions: number[] = [];
    for (const [position, number] of used.entries()) positions[number] = position;
    for (const segment of kept) segment.needs = segment.needs.map((need) => positions[need]).sort((a, b) => a - b);
    return {
      needs: used.map((number) => this.#needs[number]),
      segments: kept.sort((a, b) => b.customers - a.customers || compareLists(a.needs, b.needs)),
      dropped: { segments: dropped.length, customers: dropped.sort().reduce((sum, count) => sum + count, 0) },
    };
  }

  #number(need: Need): number {
    const number = this.#numbers.get(need.name) ?? this.#needs.push(need) - 1;
    this.#numbers.set(need.name, number);
    return number;
  }

  /** For each categorical feature that always applies, a review needs exactly one value of the item it reviews. */
  #splitByItem(mentioned: number[], row: number): number[][] {
    let ways = [mentioned];
    for (const { feature, position, needByCode } of this.#alwaysSets) {
      const own = Array.from(feature.codes(row), (code) => {
        needByCode[code] ??= this.#number(featureNeed(this.#features, feature, feature.values.at(code)));
        return needByCode[code];
      });
      if (own.length === 0) continue;
      const named = own.filter((need) => mentioned.includes(need));
      const choices = named.length > 0 ? named : own;
      if (ways.length * choices.length > MAX_SEGMENTS) throw tooManySegments();
      ways = ways.flatMap((way) => {
        const others = way.filter((need) => this.#needs[need].feature !== position);
        return choices.map((choice) => [...others, choice]);
      });
    }
    return ways;
  }

  #add(stated: number[], count: number, ways: number): void {
    const about = stated.map((need) => this.#needs[need]);
    const isVague = ({ feature, value }: Need) =>
      this.#features[feature].isSet &&
      value === undefined &&
      about.some((other) => other.feature === feature && other.value !== undefined);
    // A threshold on a feature already says how much of it the customer needs.
    const unsaid = this.#alwaysScalar.filter((need) => about.every((n) => n.feature !== this.#needs[need].feature));
    const needs = new Set([...stated.filter((_, at) => !isVague(about[at])), ...unsaid]);
    const key = [...needs].sort((a, b) => a - b).join(",");
    const byWays = this.#counts.get(key) ?? [];
    byWays[ways] = (byWays[ways] ?? 0) + count;
    if (this.#counts.set(key, byWays).size > MAX_SEGMENTS) throw tooManySegments();
  }
}

export function countSegments(input: MarketInput, features: readonly Feature[]): CountedSegments {
  const counter = new SegmentCounter(features);
  if (input.tally) counter.addReviews(input.tally.toJSON());
  counter.addRows(input.segmentRows ?? [], valueNamer(input.definition));
  const counted = counter.finish(input.definition.minCustomers ?? 0);
  const { minCustomers, reviews, segments } = input.definition;
  if (counted.segments.length === 0 && counted.dropped.segments > 0) {
    throw new InputError(`No segment has ${minCustomers} customers. Lower \`minCustomers\`.`);
  }
  if (counted.segments.length === 0 && segments && !reviews) {
    throw new InputError("No row has needs and customers.", { file: segments.file });
  }
  if (counted.needs.length > MAX_NEEDS) {
    throw new LimitError(
      `Customers ask for more than ${whole(MAX_NEEDS)} different things. ` +
        "Set `minCustomers`, round the thresholds, or give a categorical feature's spellings one name with `values`.",
    );
  }
  return counted;
}
