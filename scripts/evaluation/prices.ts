import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { percent } from "../../lib/core/wording.ts";
import { readPage } from "../../lib/watches/crawler/read-page.ts";
import type { Offer } from "../../lib/watches/pages/page.ts";
import { loadPages } from "../../test/watches/pages/labelled-pages.ts";

interface Sample {
  name: string;
  url: string;
  html: string;
}

/** Without JSON-LD, microdata and Open Graph. */
const stripped = (html: string): string =>
  html
    .replace(/<script[^>]*ld\+json[\s\S]*?<\/script>|<meta[^>]*(?:og:|product:|itemprop)[^>]*>/gi, "")
    .replace(/\sitem(?:prop|scope|type)(?:=(?:"[^"]*"|'[^']*'|[^\s>]+))?/gi, "");

const offersIn = (url: string, html: string): Offer[] =>
  readPage({ url, bytes: Buffer.from(html), contentType: "text/html; charset=utf-8" }).offers;

function judge({ name, url, html }: Sample) {
  const truth = offersIn(url, html).filter(({ source, price }) => !source && price !== undefined);
  const reported = offersIn(url, stripped(html));
  const isSame = (offer: Offer, marked?: Offer) =>
    offer.price === marked?.price && (!marked?.currency || offer.currency === marked.currency);
  const right = reported.filter((offer) => truth.some((marked) => isSame(offer, marked))).length;
  return { name, truth, reported, right, isFound: reported.some((offer) => isSame(offer, truth[0])) };
}

/**
 * Prices read from visible text, with each page's markup stripped and taken as the truth. A page's main price is the
 * first in its markup. A price is right if the markup has its amount and currency. `--misses` lists the pages that fail.
 */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const folder = join(dataFolder, "pages/products");
  const products = readdirSync(folder)
    .sort()
    .map((name) => ({
      name,
      url: "https://shop.example/",
      html: gunzipSync(readFileSync(join(folder, name))).toString(),
    }));
  const others = loadPages(dataFolder)
    .filter(({ type }) => type === "product")
    .map(({ url, bytes }) => ({ name: url, url, html: bytes.toString() }));

  const rows = Object.entries({ "pages/products": products, "product pages of pages/content": others }).map(
    ([set, samples]) => {
      const pages = samples.map(judge).filter(({ truth }) => truth.length > 0);
      const sum = (measure: (page: (typeof pages)[number]) => number) =>
        pages.reduce((total, page) => total + measure(page), 0);
      const share = (part: number, all: number) => `${part} of ${all}${all > 0 ? ` (${percent(part / all)})` : ""}`;
      for (const { name, truth, reported, right, isFound } of args.includes("--misses") ? pages : []) {
        const show = (offers: Offer[]) =>
          offers.slice(0, 4).map((offer) => `${offer.price} ${offer.currency} ${offer.name}`);
        if (!isFound || right < reported.length) console.log(name, { marked: show(truth), read: show(reported) });
      }
      return {
        set,
        "reported prices right": share(
          sum(({ right }) => right),
          sum(({ reported }) => reported.length),
        ),
        "main prices found": share(
          sum(({ isFound }) => Number(isFound)),
          pages.length,
        ),
      };
    },
  );
  console.table(rows);
}
