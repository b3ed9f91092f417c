import { decodeHTML } from "entities";
import { shorten } from "../../core/wording.ts";
import { readAmount } from "../pages/amounts.ts";
import { readCurrency } from "../pages/currencies.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Block, Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { tidy } from "../pages/text.ts";
import { jsonLd, microdata, type Thing } from "./structured-data.ts";

const MAX_NESTING = 32;
const MAX_BLOCKS_CONSULTED = 2_000;
/** Sums of money that are not what the product costs. */
const OTHER_COSTS = /^(?:shippingDetails|hasMerchantReturnPolicy|priceSpecification|addOn|eligibleTransactionVolume)$/;
const FORMER_PRICE = /Strikethrough|ListPrice|MSRP|SRP|MinimumAdvertised/i;

const AVAILABILITIES = `InStock OutOfStock SoldOut PreOrder PreSale BackOrder Discontinued LimitedAvailability
  InStoreOnly OnlineOnly MadeToOrder Reserved`.split(/\s+/);
const OTHER_SPELLINGS = new Map(
  Object.entries({ oos: "OutOfStock", available: "InStock", availablefororder: "BackOrder" }),
);

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
export const isThing = (value: unknown): value is Thing => typeof value === "object" && value !== null;

export function textOf(value: unknown): string | undefined {
  const [first] = list(value);
  const plain = isThing(first) ? (first["@value"] ?? first["@id"]) : first;
  if (typeof plain !== "string" && typeof plain !== "number") return undefined;
  return shorten(tidy(decodeHTML(String(plain))), 200) || undefined;
}

function readAvailability(value: unknown): string | undefined {
  const name = (textOf(value)?.split(/[/:]/).findLast(Boolean) ?? "").toLowerCase().replace(/[^a-z]/g, "");
  return AVAILABILITIES.find((each) => each.toLowerCase() === name) ?? OTHER_SPELLINGS.get(name);
}

/** What names a product in every shop. A variant has its product's brand, and codes of its own. */
function codesOf(thing: Thing): Offer {
  const [brand] = list(thing.brand ?? thing.manufacturer);
  const gtins = [thing.gtin, thing.gtin13, thing.gtin12, thing.gtin14, thing.gtin8, thing.isbn].map(textOf);
  return {
    sku: [thing.sku, thing.gtin13, thing.gtin12, thing.gtin, thing.mpn, thing.productID].map(textOf).find(Boolean),
    gtin: gtins.map((code) => code?.replace(/[ -]/g, "")).find((code) => /^\d{8,14}$/.test(code ?? "")),
    mpn: textOf(thing.mpn),
    brand: textOf(isThing(brand) ? (brand.name ?? brand["@value"]) : brand),
  };
}

/** Gives `offer` whatever it lacks and `other` has. */
export function fillGaps(offer: Offer, other: Offer = {}): Offer {
  for (const key of Object.keys(other) as (keyof Offer)[]) Object.assign(offer, { [key]: offer[key] ?? other[key] });
  return offer;
}

/** These have no small change, so a point in them can only group thousands. */
const NO_DECIMALS = new Set(["CLP", "COP", "HUF", "IDR", "ISK", "JPY", "KRW", "PYG", "VND"]);

/** Data that is meant for programs writes decimals with a point, unless the page shows the same digits as thousands. */
function statedAmount(written: unknown, currency: string | undefined, blocks: Block[]): number | undefined {
  const isAmbiguous = typeof written === "string" && /^\d+\.\d{3}$/.test(written);
  if (!isAmbiguous || NO_DECIMALS.has(currency ?? "")) return readAmount(written, currency);
  const first = blocks.slice(0, MAX_BLOCKS_CONSULTED);
  const groups = first.some(({ text }) => text.includes(`${written},`) && /\.\d{3},[\d–-]/.test(text));
  return Number(groups ? written.replace(".", "") : written);
}

function offerOf(thing: Thing, product: Offer, blocks: Block[]): Offer | undefined {
  const specification = list(thing.priceSpecification)
    .filter(isThing)
    .find(({ priceType, validForMemberTier }) => !FORMER_PRICE.test(textOf(priceType) ?? "") && !validForMemberTier);
  const stated = [thing.price, thing.Price, specification?.price, thing.lowPrice, specification?.minPrice].find(textOf);
  const written = typeof stated === "number" ? stated : textOf(stated);
  const currency =
    readCurrency(textOf(thing.priceCurrency ?? specification?.priceCurrency)) ?? readCurrency(textOf(stated));
  const isShown = isThing(stated) && stated.isShown === true;
  const price = isShown ? readAmount(written, currency) : statedAmount(written, currency, blocks);
  const availability = readAvailability(thing.availability);
  return price === undefined && !availability ? undefined : { ...product, price, currency, availability };
}

/** Offers anywhere under `root`. Each takes its name and SKU from the nearest thing around it that has one. */
function offersIn(root: unknown, blocks: Block[]): Offer[] {
  const offers: Offer[] = [];
  const visit = (value: unknown, outer: Offer, depth: number, parent?: Thing): void => {
    if (!isThing(value) || depth > MAX_NESTING || offers.length >= MAX_OFFERS_PER_PAGE) return;
    if (Array.isArray(value)) {
      for (const each of value) visit(each, outer, depth + 1, parent);
      return;
    }
    const item = list(value.itemOffered).find(isThing) ?? {};
    const name = textOf(value.name) ?? textOf(item.name);
    const isOtherProduct = name !== undefined && value.offers !== undefined;
    const own = fillGaps({ name, ...codesOf(value) }, codesOf(item));
    const isOtherVariant = own.sku !== undefined && outer.sku !== undefined && list(parent?.offers).length > 1;
    const product = fillGaps(own, isOtherProduct || isOtherVariant ? { name: outer.name, brand: outer.brand } : outer);
    const before = offers.length;
    for (const key in value) if (!OTHER_COSTS.test(key)) visit(value[key], product, depth + 1, value);
    // An aggregate's lowest price only repeats one of the offers in it.
    const offer = offers.length === before && offerOf(value, product, blocks);
    if (offer) offers.push(offer);
  };
  visit(root, {}, 0);
  return offers;
}

function openGraph(meta: Map<string, string>): Thing {
  const either = (name: string) => meta.get(`product:${name}`) ?? meta.get(`og:${name}`);
  return {
    name: meta.get("og:title"),
    brand: either("brand"),
    sku: either("retailer_item_id"),
    price: either("sale_price:amount") ?? either("price:amount"),
    priceCurrency: either("price:currency"),
    availability: either("availability"),
  };
}

const agree = (a?: string, b?: string): boolean => a === undefined || b === undefined || a === b;

/** Each price once, though a page may state it in JSON-LD, microdata and Open Graph. The first of these wins. */
export function readMarkedOffers({ scripts, items, blocks }: Outline, meta: Map<string, string>): Offer[] {
  const linkedData = scripts.filter(({ attribs }) => /ld\+json/i.test(attribs.type ?? "")).map(jsonLd);
  const offers: Offer[] = [];
  /** The first offer that `offer` restates. Within one source, offers at one price can still be different things. */
  const restated = (offer: Offer, earlier: number) =>
    offers.find(({ price, currency, sku, name }, at) => {
      if (price !== offer.price || !agree(currency, offer.currency)) return false;
      return at < earlier || (agree(sku, offer.sku) && agree(name, offer.name));
    });
  for (const source of [linkedData, microdata(items)]) {
    const [earlier, skus] = [offers.length, new Set(offers.map(({ sku }) => sku))];
    for (const offer of offersIn(source, blocks)) {
      const same = restated(offer, earlier);
      if (same) fillGaps(same, offer);
      else if (!offer.sku || !skus.has(offer.sku)) offers.push(offer);
    }
  }
  // Open Graph has one price for the page, at times without tax, so it only stands in or fills gaps.
  const [shared] = offersIn(openGraph(meta), blocks);
  if (offers.some(({ price }) => price !== undefined)) {
    if (shared?.price !== undefined) fillGaps(restated(shared, Infinity) ?? {}, shared);
    return offers.filter(({ price, sku, name }) => (price ?? sku ?? name) !== undefined);
  }
  if (shared?.price === undefined && offers.length > 0) return offers;
  return shared ? [{ ...shared, availability: shared.availability ?? offers[0]?.availability }] : [];
}
