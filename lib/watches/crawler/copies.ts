import { mainBlocks, type Page } from "../pages/page.ts";
import { textLength } from "../pages/text.ts";
import { stemOf } from "./addresses.ts";

/** Equal for two addresses that serve one page. Script-only pages all look alike, so there the address counts too. */
export function identityOf(page: Page): string {
  const url = new URL(page.url);
  return `${page.fingerprint} ${page.title} ${page.condition === "ok" ? "" : stemOf(url) + url.search + url.hash}`;
}

/** The share of the longer page's main text that both pages have. */
function sharedText(page: Page, other: Page): number {
  const [ours, theirs] = [new Set(mainBlocks(page)), new Set(mainBlocks(other))];
  const longer = Math.max(textLength([...ours]), textLength([...theirs]), 1);
  return textLength([...ours].filter((block) => theirs.has(block))) / longer;
}

/** A canonical address is believed only if the content bears it out: many sites point every one at the home page. */
export function isVariantOf(page: Page, canonical: Page): boolean {
  const samePlace = stemOf(new URL(page.url)) === stemOf(new URL(canonical.url));
  const pointsHome = stemOf(new URL(canonical.url)) === "";
  return (
    page !== canonical &&
    (samePlace || !pointsHome) &&
    page.title === canonical.title &&
    JSON.stringify(page.offers) === JSON.stringify(canonical.offers) &&
    sharedText(page, canonical) >= 0.8
  );
}
