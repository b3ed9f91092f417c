import type { Domain, FeatureOf } from "../../market-file/definition.ts";
import { columnKey } from "../../tables/index.ts";

/** Where the cheaper items cost no more than this, being free is one more step down. */
const SMALL_PRICE = 10;
const COMMON_AMONG_CHEAP = 0.15;
const GIVEN_AWAY: readonly string[] = ["apps", "software"];

export const headsPrice = (heading: string): boolean =>
  /^(?:price|cost)(?:\(.*\)|usd|eur|gbp|inr)?$/.test(columnKey(heading));

const isPrice = (name: string, { column = name }: FeatureOf<"numeric">): boolean => [name, column].some(headsPrice);

/** Scrapers write 0 where a page shows no price. It means free only in a market where things are given away. */
export function meaningOfZero(prices: Iterable<number>, domain: Domain | undefined): "free" | "missing" {
  const known = Float64Array.from(prices)
    .filter((price) => price >= 0)
    .sort();
  const zeros = known.lastIndexOf(0) + 1;
  const lowerQuartile = known[zeros + Math.floor((known.length - zeros) / 4)];
  const isCommon =
    zeros >= known.length / 2 || (zeros >= COMMON_AMONG_CHEAP * known.length && lowerQuartile <= SMALL_PRICE);
  return isCommon || GIVEN_AWAY.includes(domain ?? "") ? "free" : "missing";
}

/** Whether the zeros among these numbers stand for no value. */
export type ZeroRule = (numbers: Float64Array) => boolean;

export const zeroRule =
  (name: string, feature: FeatureOf<"numeric">, domain: Domain | undefined): ZeroRule =>
  (numbers) =>
    (feature.zero ?? (isPrice(name, feature) && meaningOfZero(numbers, domain))) === "missing";
