/* Shopify and WooCommerce serve a shop's products as JSON, exactly and a hundred or more to a request. */
import type { FetchResponse } from "../../platform/network/fetcher.ts";
import { jsonIn } from "../documents/data.ts";
import { pageOf } from "../documents/feed.ts";
import type { CrawledPage } from "../pages/crawl.ts";
import { productsIn } from "../prices/shop-data.ts";
import { pathOf } from "./addresses.ts";
import { readAs, withOffers } from "./responses.ts";
import type { CrawlSettings } from "./settings.ts";

/** Where each platform lists its products, and how a shop on it is known: by a product's path, or by its start page. */
const PLATFORMS = [
  {
    catalogue: "/products.json?limit=250",
    productPath: /^(?:\/collections\/[^/]+)?\/products\/[^/.]+$/,
    sign: /cdn\.shopify\.com|\/cdn\/shop\/|\bShopify\.\w/,
  },
  {
    catalogue: "/wp-json/wc/store/v1/products?per_page=100",
    productPath: /^\/(?:produ[ck]t|produit|producto|prodotto)\/[^/.]+\/?$/,
    sign: /woocommerce/i,
  },
];
const CATALOGUE_PATH = /\/products\.json$|\/wc\/store\/(?:v\d\/)?products\/?$/;

export const catalogueForPath = ({ pathname }: URL): string | undefined =>
  PLATFORMS.find(({ productPath }) => productPath.test(pathname))?.catalogue;

/** The catalogue of a product that was read from one. WooCommerce lets a shop choose its paths. */
export const catalogueOfProduct = (url: URL): string => catalogueForPath(url) ?? PLATFORMS[1].catalogue;

/** What a shop's start page gives away. Shopify's catalogue does not state its currency. */
export function shopSigns({ body }: FetchResponse): { catalogue?: string; currency?: string } {
  const html = Buffer.from(body).toString("latin1");
  return {
    catalogue: PLATFORMS.find(({ sign }) => sign.test(html))?.catalogue,
    currency: /Shopify\.currency ?= ?\{"active": ?"([A-Z]{3})"/.exec(html)?.[1],
  };
}

/** The same for every address of one product: in a collection, with a variant, or with a final slash. */
export const productKey = ({ pathname, searchParams }: URL): string =>
  pathname.replace(/^\/collections\/[^/]+(?=\/products\/)|\/$/g, "") + (searchParams.get("product") ?? "");

export function nextCataloguePage(address: string): string {
  const url = new URL(address);
  url.searchParams.set("page", String(Number(url.searchParams.get("page") ?? 1) + 1));
  return url.href;
}

export interface Listed {
  page: CrawledPage;
  /** WooCommerce names a product's variations without their prices, which only its own page has. */
  lacksVariants: boolean;
}

/** Each product as the page that it stands for. Nothing, if the answer is no catalogue. */
export function readCatalogue(address: string, response: FetchResponse, settings: CrawlSettings): Listed[] | undefined {
  const { origin, pathname } = new URL(address);
  if (response.status !== 200 || !CATALOGUE_PATH.test(pathname)) return undefined;
  const json = jsonIn(new TextDecoder().decode(response.body));
  const items = json && "products" in json ? json.products : json;
  if (!Array.isArray(items)) return undefined;
  return items.flatMap((item) => {
    const [product] = productsIn(item, address);
    if (!product?.url) return [];
    const html = pageOf(product.title, [item.body_html, item.short_description, item.description].join("<p>"));
    const page = readAs(origin + pathOf(new URL(product.url)), html, { ...response, headers: {} }, settings);
    const own = { condition: "ok", format: "catalogue", refresh: undefined, wantsBrowser: undefined } as const;
    return {
      page: { ...withOffers(page, product.offers), ...own },
      lacksVariants: item.variations?.length > product.offers.length,
    };
  });
}
