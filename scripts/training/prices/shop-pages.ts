import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getDomainWithoutSuffix } from "tldts";
import { readMeta } from "../../../lib/watches/crawler/read-page.ts";
import { parsePage } from "../../../lib/watches/pages/document.ts";
import { ignorerFor, NO_RULES } from "../../../lib/watches/pages/ignore.ts";
import { outlineOf } from "../../../lib/watches/pages/outline.ts";
import { readMarkedOffers } from "../../../lib/watches/prices/marked-offers.ts";
import type { Source } from "../../../lib/watches/prices/own-price.ts";

export interface ShopPage {
  source: Source;
  /** One shop in all its countries. */
  site: string;
  /** As labelled. A page that shows no price has none. */
  price?: string;
}

export function sourceOf(url: string, bytes: Uint8Array): Source {
  const outline = outlineOf(
    parsePage({ url, bytes, contentType: "text/html; charset=utf-8" }, false),
    ignorerFor(NO_RULES),
  );
  const meta = readMeta(outline.declarations);
  return { outline, meta, url, marked: readMarkedOffers(outline, meta) };
}

/** A few labels keep a point for thousands. */
export const isLabelled = (value: number | undefined, label = ""): boolean =>
  label !== "" && value === Number(/^\d+\.\d{3}$/.test(label) ? label.replace(".", "") : label);

/** The pages of Zyte's product extraction benchmark that are in the data folder. They are parsed, and never rendered. */
export function loadShopPages(dataFolder: string): ShopPage[] {
  const folder = join(dataFolder, "pages/priced");
  const labels: Record<string, { url: string; price?: string[] }> = JSON.parse(
    readFileSync(join(folder, "ground-truth.json"), "utf8"),
  );
  return Object.entries(labels).map(([id, { url, price }]) => ({
    source: sourceOf(url, gunzipSync(readFileSync(join(folder, `html/${id}.html.gz`)))),
    site: getDomainWithoutSuffix(url) ?? url,
    price: price?.[0],
  }));
}
