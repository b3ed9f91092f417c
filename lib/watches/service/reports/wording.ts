import { percent, signedPercent } from "../../../core/wording.ts";
import type { Following, SiteReport } from "./report.ts";

// The web app uses these too, so nothing here may need a schema.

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

type PriceChange = SiteReport["prices"][number];
type Unit = Pick<PriceChange, "currency" | "period">;

export function pathOf(url: string): string {
  const page = URL.parse(url);
  // A feed's entries have fragments of our own making.
  return page ? page.pathname + page.search + page.hash.replace(/^#entry=.*/, "") : url;
}

export function shortUrl(url: string): string {
  const site = URL.parse(url);
  return site ? site.host.replace(/^www\./, "") + site.pathname.replace(/\/$/, "") : url;
}

export const perPeriod = (period?: string): string => (period ? ` per ${period}` : "");

export function priceText(price: number, { currency, period }: Unit = {}, isWhole = Number.isInteger(price)): string {
  const amount = price.toLocaleString("en", { minimumFractionDigits: isWhole ? 0 : 2, maximumFractionDigits: 6 });
  return `${amount}${currency ? ` ${currency}` : ""}${perPeriod(period)}`;
}

/** As a share of the old price. A move from nothing, or between currencies or periods, has none. */
export const shareMoved = ({ from, to, fromUnit }: PriceChange): number | undefined =>
  from > 0 && !fromUnit ? (to - from) / from : undefined;

export function priceMove(change: PriceChange, between = "→"): string {
  const { from, to, fromUnit } = change;
  const isWhole = Number.isInteger(from) && Number.isInteger(to);
  const share = shareMoved(change);
  const move = `${priceText(from, fromUnit, isWhole)} ${between} ${priceText(to, change, isWhole)}`;
  return share === undefined ? move : `${move} (${signedPercent(share)})`;
}

/** "12% below", for a sentence that goes on to name our price. */
export function priceGap(theirs: number, ours: number): string {
  return theirs === ours
    ? "level with"
    : `${percent(Math.abs(theirs - ours) / ours)} ${theirs < ours ? "below" : "above"}`;
}

export const besideOurs = (price: number | undefined, ours: PriceChange["ours"]): string =>
  price !== undefined && ours ? `, ${priceGap(price, ours.price)} our ${priceText(ours.price)}` : "";
