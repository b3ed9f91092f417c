import { capital, counted, listed, sampledPercent, shorten, stars } from "../../../core/wording.ts";
import { formatNumber } from "../../../markets/engine/format.ts";
import type { Item, ScopeRule, Value } from "../../../markets/engine/schemas/items.ts";
import type { FactorName } from "../../../markets/market-file/closest.ts";
import { parseCondition, parseLimit } from "../../../markets/market-file/conditions.ts";
import { conditionText } from "../words.ts";
import { type OpenedMarket, useMarket } from "./market.ts";

export const APPROXIMATE = "These figures are approximate: the rarest groups of customers are left out.";

export const FACTOR_LABELS: Record<FactorName, string> = {
  kind: "Kind",
  place: "Place",
  price: "Price",
  words: "Name and description",
  specs: "Size and specifications",
  talk: "What customers talk of",
  activity: "In business at the same time",
  fame: "How well known",
  extras: "Extras",
  needs: "Needs served",
};

export const valueFor = (values: readonly Value[] | undefined, feature: string | undefined): Value | undefined =>
  values?.find((value) => value.feature === feature);

export function ValueText({ value }: { value: Value }) {
  const text = value.text || "none";
  if (!value.estimate) return <span>{text}</span>;
  return (
    <span className="estimate" title="An estimate: the cell is empty, or no review mentions it">
      <span aria-hidden="true">≈ </span>
      {text}
      <span className="unseen"> (estimate)</span>
    </span>
  );
}

export function Estimates({ item: { estimates } }: { item: Pick<Item, "estimates"> }) {
  const { labelOf } = useMarket();
  if (estimates.length === 0) return null;
  return (
    <span>
      <span className="estimate" title={`Estimated: ${listed(estimates.map(labelOf))}`}>
        {counted(estimates.length, "estimate")}
      </span>
    </span>
  );
}

const SMALL_MARKET = 100;

/** "97% of hotels". Of a large market only a sample is compared, so "all" is claimed only of a small one. */
export function ofMarket(share: number, { nouns, items }: OpenedMarket): string {
  if (items < SMALL_MARKET && share === 1) return `all the other ${nouns}`;
  return `${sampledPercent(share)} of ${nouns}`;
}

/** "4.3 ★ · 120 reviews" */
export function reviewCount(
  item: Pick<Item, "reviews" | "rating" | "ratingOutOf">,
  { definition }: OpenedMarket,
): string | undefined {
  const { reviews, rating, ratingOutOf = 5 } = item;
  if (!definition.reviews) return undefined;
  if (reviews === 0) return "no reviews";
  return `${rating === undefined ? "" : `${stars(rating, ratingOutOf)} · `}${counted(reviews, "review")}`;
}

export function needText(need: string, { features, labelOf }: OpenedMarket): string {
  const condition = parseCondition(need);
  const feature = features.find(({ name }) => name === condition?.name);
  if (condition?.operator === "=" && feature?.type === "categorical") return condition.value;
  return conditionText(need, labelOf, (value) =>
    feature?.unit ? formatNumber(parseLimit(value), feature.unit) : value,
  );
}

/** The needs that nearly every group in a list has are said once, apart. */
export function groupNames(groups: readonly { needs: string[] }[], market: OpenedMarket) {
  const lists = groups.map(({ needs }) => needs).filter((needs) => needs.length > 0);
  const always = market.features.filter((feature) => feature.always).map(({ name }) => name);
  const isInNearlyAll = (need: string) => lists.filter((needs) => needs.includes(need)).length >= 0.95 * lists.length;
  const inAll = lists.length > 1 ? lists[0].filter(isInNearlyAll) : [];
  const common = [...new Set([...inAll, ...always.filter((name) => lists.some((needs) => needs.includes(name)))])];
  const texts = (needs: string[]) => needs.map((need) => needText(need, market));
  return {
    note: common.length > 0 ? `They also care about ${listed(texts(common))}.` : undefined,
    nameOf: (needs: string[]): string =>
      capital(texts(needs.filter((need) => !common.includes(need))).join(", ") || "nothing more"),
  };
}

/** The API's name for the rule reads badly beside the button that makes it. */
export const inOwnersWords = (text: string): string =>
  text.replace('not saved as "not a rival"', "not struck off by you");

export function ruleText({ kind, column, text }: ScopeRule, { labelOf }: OpenedMarket): string {
  if (kind === "where") return capital(conditionText(text, labelOf));
  if (column === undefined) return capital(inOwnersWords(text));
  return capital(kind === "within" ? labelOf(column) + text.slice(column.length) : `${kind} ${labelOf(column)}`);
}

const NAME_LENGTH = 48;

/** Shops' titles run to 200 characters, and the start says which product it is. */
export const shortName = ({ name }: { name: string }): string => shorten(name, NAME_LENGTH);
