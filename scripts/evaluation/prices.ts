import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { percent } from "../../lib/core/wording.ts";
import type { Offer } from "../../lib/watches/pages/page.ts";
import { readOffers } from "../../lib/watches/prices/offers.ts";
import { loadPages } from "../../test/watches/pages/labelled-pages.ts";
import { lessonsFrom, MADE_UP_PAGES, train } from "../training/prices/lessons.ts";
import { type MadeUpPage, madeUpPage } from "../training/prices/made-up-pages.ts";
import { isLabelled, loadShopPages, type ShopPage, sourceOf } from "../training/prices/shop-pages.ts";

/** What is judged: Compset's reader, or another to set beside it. */
export type Reader = (url: string, html: string) => Offer[];

const FOLDS = 5;
const read: Reader = (url, html) => readOffers(sourceOf(url, Buffer.from(html)), []).offers;
const share = (part: number, all: number): string => `${part} of ${all}${all > 0 ? ` (${percent(part / all)})` : ""}`;
const f1 = (right: number, reported: number, labelled: number): number =>
  Number(((2 * right) / (reported + labelled)).toFixed(3));

/** A page's price is that of its first priced offer. Each site is read by a model that was trained without it. */
export function crossValidate(pages: ShopPage[], madeUpPages = MADE_UP_PAGES) {
  const lessons = lessonsFrom(pages, madeUpPages);
  const sites = [...new Set(pages.map(({ site }) => site))].sort();
  const foldOf = (site: string) => sites.indexOf(site) % FOLDS;
  const models = Array.from({ length: FOLDS }, (_, fold) => train(lessons, (site) => foldOf(site) !== fold));
  const found = pages.map(
    ({ source, site }) =>
      readOffers(source, [], models[foldOf(site)]).offers.find(({ price }) => price !== undefined)?.price,
  );
  const right = pages.filter(({ price }, at) => isLabelled(found[at], price)).length;
  const [reported, labelled] = [
    found.filter((price) => price !== undefined).length,
    pages.filter(({ price }) => price).length,
  ];
  return {
    sites: sites.length,
    right: share(right, reported),
    found: share(right, labelled),
    F1: f1(right, reported, labelled),
  };
}

/** Without JSON-LD, microdata and Open Graph. */
const stripped = (html: string): string =>
  html
    .replace(/<script[^>]*ld\+json[\s\S]*?<\/script>|<meta[^>]*(?:og:|product:|itemprop)[^>]*>/gi, "")
    .replace(/\sitem(?:prop|scope|type)(?:=(?:"[^"]*"|'[^']*'|[^\s>]+))?/gi, "");

/**
 * Each page's markup is stripped and taken as the truth. A price that is read from the text is right if the markup has
 * its amount and currency, and the page's main price is the first in its markup.
 */
export function againstMarkup(samples: { url: string; html: string }[], reader = read) {
  const isSame = (offer: Offer, marked: Offer) =>
    offer.price === marked.price && (!marked.currency || offer.currency === marked.currency);
  const pages = samples.flatMap(({ url, html }) => {
    const truth = sourceOf(url, Buffer.from(html)).marked.filter(({ price }) => price !== undefined);
    return truth.length > 0 ? { truth, offers: reader(url, stripped(html)) } : [];
  });
  const shown = pages.flatMap(({ truth, offers }) => offers.map((offer) => ({ offer, truth })));
  const right = shown.filter(({ offer, truth }) => truth.some((marked) => isSame(offer, marked)));
  const found = pages.filter(({ truth, offers }) => offers.some((offer) => isSame(offer, truth[0])));
  return {
    "reported prices right": share(right.length, shown.length),
    "main prices found": share(found.length, pages.length),
  };
}

/** F1 of pairs of name and price, on made-up pages of one kind whose seeds trained nothing. */
export function onMadeUpPages(kind: MadeUpPage["kind"], count: number, reader = read): number {
  let [right, reported, labelled] = [0, 0, 0];
  for (let seed = 10 * MADE_UP_PAGES, left = count; left > 0; seed++) {
    const { url, html, truth, kind: own } = madeUpPage(seed);
    if (own !== kind) continue;
    left--;
    const offers = reader(url, html);
    // A name may be qualified, as in "Pro, billed yearly". The larger sizes of a dish have no name of their own.
    const isRight = ({ name = "", price = -1 }: Offer) =>
      truth.get(price)?.role === "price" && name.includes(truth.get(price)?.name ?? "");
    right += offers.filter(isRight).length;
    reported += offers.length;
    labelled += [...truth.values()].filter(({ role }) => role === "price").length;
  }
  return f1(right, reported, labelled);
}

export const LIST_KINDS = ["listing", "plans", "menu", "table", "rooms"] as const;

/** The figures on pages that train nothing. */
export function heldOut(dataFolder: string, reader = read): void {
  const folder = join(dataFolder, "pages/products");
  const products = readdirSync(folder).map((name) => ({
    url: "https://shop.example/",
    html: gunzipSync(readFileSync(join(folder, name))).toString(),
  }));
  const others = loadPages(dataFolder).flatMap(({ type, url, bytes }) =>
    type === "product" ? { url, html: bytes.toString() } : [],
  );
  console.table({
    "pages/products": againstMarkup(products, reader),
    "product pages of pages/content": againstMarkup(others, reader),
  });
  console.table(Object.fromEntries(LIST_KINDS.map((kind) => [kind, { F1: onMadeUpPages(kind, 200, reader) }])));
}

export async function evaluate(dataFolder: string): Promise<void> {
  heldOut(dataFolder);
  console.table({ "pages/priced, cross-validated by site": crossValidate(loadShopPages(dataFolder)) });
}
