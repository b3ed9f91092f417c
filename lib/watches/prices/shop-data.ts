/* Products and their variants, from the JSON that Shopify, WooCommerce, Magento, Squarespace and their like write. */
import { textContent } from "domutils";
import { readAmount } from "../pages/amounts.ts";
import { readCurrency } from "../pages/currencies.ts";
import { MAX_OFFERS_PER_PAGE } from "../pages/limits.ts";
import type { Outline } from "../pages/outline.ts";
import type { Offer } from "../pages/page.ts";
import { fillGaps, isThing, list, textOf } from "./marked-offers.ts";
import type { Thing } from "./structured-data.ts";

/** Where each platform keeps a fact, as paths from a product or a variant. The first that has a value counts. */
const FIELDS = {
  price: "display_price prices.price finalPrice.amount priceMoney.value price.amount price.value sale_price price",
  was: "display_regular_price prices.regular_price oldPrice.amount compare_at_price compareAtPrice.amount",
  currency: "prices.currency_code priceMoney.currency price.currencyCode price.currency currency",
  name: "public_title title name label",
  decimals: "prices.currency_minor_unit",
  sku: "sku",
  gtin: "barcode gtin ean upc global_unique_id",
  mpn: "mpn",
  brand: "vendor brands.0.name brand.name brand",
  inStock: "available is_in_stock availableForSale in_stock inStock",
  link: "permalink url",
};
const VARIANTS = /(?:variants|variations|"jsonConfig"|"spConfig")["']?\s*[:=]\s*(?=[[{])/g;
const MAX_LISTS = 20;
const MAX_NESTING = 6;

function field(thing: Thing, name: keyof typeof FIELDS): unknown {
  const at = (path: string) =>
    path.split(".").reduce<unknown>((outer, key) => (isThing(outer) ? outer[key] : undefined), thing);
  const values = FIELDS[name].split(" ").map(at);
  return values.find((value) => value !== undefined && value !== "" && typeof value !== "object");
}

function offerOf(thing: Thing, scale = 10 ** Number(field(thing, "decimals") ?? 0)): Offer {
  const text = (name: keyof typeof FIELDS) => textOf(field(thing, name));
  const [price, was] = [text("price"), text("was")].map((written) => {
    const amount = /^\d+(?:\.\d+)?$/.test(written ?? "") ? Number(written) : readAmount(written);
    return amount && amount / scale;
  });
  const inStock = field(thing, "inStock");
  const options = Object.values(thing.attributes ?? {}).filter((each) => each && !isThing(each));
  return {
    sku: text("sku"),
    gtin: /^\d{8,14}$/.exec(text("gtin") ?? "")?.[0],
    mpn: text("mpn"),
    brand: text("brand"),
    name: text("name") ?? textOf(options.join(" / ")),
    price,
    currency: readCurrency(text("currency")) ?? readCurrency(text("price")),
    was: Number(was) > Number(price) ? was : undefined,
    availability: typeof inStock === "boolean" ? (inStock ? "InStock" : "OutOfStock") : undefined,
  };
}

/** Variants under their product's name. A SKU that all share tells none of them apart. */
function asVariantsOf({ name, brand, currency }: Offer, variants: Offer[]): Offer[] {
  const isShared = new Set(variants.map(({ sku }) => sku)).size === 1 && variants.length > 1;
  return variants.map((variant) => {
    const own = variants.length > 1 ? variant.name : undefined;
    const full = (name && own?.includes(name) ? own : [name, own].filter(Boolean).join(", ")) || undefined;
    return fillGaps({ ...variant, sku: isShared ? undefined : variant.sku, name: full }, { brand, currency });
  });
}

function pricedIn(things: unknown, scale?: number): Offer[] {
  const offers = list(things).slice(0, MAX_OFFERS_PER_PAGE).filter(isThing);
  return offers.map((thing) => offerOf(thing, scale)).filter(({ price }) => price !== undefined);
}

/** Every named thing with a price in a JSON document from `url`, with an offer for each of its variants. */
export function productsIn(json: unknown, url: string, depth = 0): { url?: string; title: string; offers: Offer[] }[] {
  if (!isThing(json) || depth > MAX_NESTING) return [];
  const product = offerOf(json);
  const variants = pricedIn(json.variants ?? json.variations);
  if (!product.name || (variants.length === 0 && product.price === undefined))
    return Object.values(json).flatMap((inner) => productsIn(inner, url, depth + 1));
  const link = typeof json.handle === "string" ? `/products/${json.handle}` : field(json, "link");
  const offers = variants.length > 0 ? asVariantsOf(product, variants) : [product];
  return [{ url: typeof link === "string" ? URL.parse(link, url)?.href : undefined, title: product.name, offers }];
}

/** The JSON value that opens at `start`, and where it ends. Other code gives no value. */
function jsonAt(code: string, start: number): { value?: unknown; end: number } {
  const tokens = /"(?:[^"\\\n]|\\.)*"?|[[\]{}]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (const { 0: token, index } of code.matchAll(tokens)) {
    if (token[0] !== '"') depth += "[{".includes(token) ? 1 : -1;
    if (depth > 0) continue;
    try {
      return { value: JSON.parse(code.slice(start, index + 1)), end: index };
    } catch {
      return { end: index };
    }
  }
  return { end: code.length };
}

/** Magento lists prices by product, and apart from them the products that have each option. */
function magentoVariants({ optionPrices, attributes, sku }: Thing): Thing[] {
  const options = Object.values(attributes ?? {}).flatMap((each) => list((each as Thing)?.options).filter(isThing));
  const entries = Object.entries(optionPrices as Record<string, Thing>).slice(0, MAX_OFFERS_PER_PAGE);
  const labelsOf = (id: string) => options.flatMap(({ label, products }) => (list(products).includes(id) ? label : []));
  return entries.map(([id, prices]) => ({ ...prices, sku: isThing(sku) && sku[id], name: labelsOf(id).join(" / ") }));
}

/** The lists of variants in a page's scripts, attributes and options. They may be other products'. */
function variantLists({ scripts, priceData, regions }: Outline): Thing[][] {
  const found = priceData.slice(0, MAX_LISTS).map((json) => jsonAt(json, 0).value);
  for (const code of scripts.map(textContent)) {
    let end = 0;
    for (const { 0: key, index } of code.matchAll(VARIANTS)) {
      if (index < end || found.length >= 2 * MAX_LISTS) continue;
      const json = jsonAt(code, index + key.length);
      found.push(json.value);
      end = json.end;
    }
  }
  const options = regions.flatMap(({ element }) => (element.name === "option" ? element : []));
  const nameIn = (text: string) => text.split(/[-–(]? ?\p{Sc}/u)[0];
  found.push(options.map((option) => ({ price: option.attribs["data-price"], name: nameIn(textContent(option)) })));
  const things = found.filter(isThing);
  return things.map((data) =>
    data.optionPrices ? magentoVariants(data) : list(data.variants ?? data).filter(isThing),
  );
}

/** A product's variants, the one that is shown first. Their list is known by holding its price, which may be in cents. */
export function variantsOf(product: Offer, outline: Outline): Offer[] | undefined {
  const lists = variantLists(outline).filter((things) => pricedIn(things).length > 1);
  const isShown = ({ price }: Offer) => Number(price === product.price);
  for (const things of lists) {
    const isShopify = ("option1" in things[0] || "public_title" in things[0]) && Number.isInteger(things[0].price);
    const fits = (scale: number) => pricedIn(things, scale).some(isShown);
    const scale = product.price ? [1, 100].find(fits) : lists.length <= 2 && (isShopify ? 100 : 1);
    if (scale) return asVariantsOf(product, pricedIn(things, scale)).sort((a, b) => isShown(b) - isShown(a));
  }
}
