/** Bits of `Page.roles`. */
export const MAIN = 1;
export const CODE = 2;
export const HEADING = 4;
/** Most of its text stands in links. */
export const LINK = 8;
/** The `alt` text of an image. */
export const PICTURE = 16;
/** It is not in the page's own flow of text: a click reveals it, or it stands in a shadow root or an inline frame. */
export const REVEALED = 32;

/** Raised in a release that reads the same bytes otherwise, so that the difference is not taken for the site's. */
export const READER = 3;

/**
 * Only an `ok` page has content to compare. `gone` says "not found" with a 200; `challenge` is a bot check; `outage` is
 * a maintenance or error notice; `needs-browser` gets all its text from scripts.
 */
export type Condition = "ok" | "gone" | "challenge" | "outage" | "empty" | "needs-browser";

export interface Offer {
  sku?: string;
  /** Its barcode's digits, as the page gives them. */
  gtin?: string;
  /** The maker's part number. */
  mpn?: string;
  brand?: string;
  name?: string;
  /** The `href` of the page that its tile leads to. */
  link?: string;
  price?: number;
  currency?: string;
  /** A schema.org name, such as `InStock`. */
  availability?: string;
  /** What the price buys, such as `month` or `night`. */
  period?: string;
  /** The struck-out price beside it. */
  was?: number;
  /** Absent for structured data. */
  source?: "text" | "selector";
  /** The price in the page's markup, where visitors see another. */
  markedPrice?: number;
  /** In a baseline: what it was known by one run earlier, if it has been renamed or moved since. */
  formerly?: OfferKey;
  /** In a baseline: it differs from the run before only because the page is now read in another way. */
  isReadAnew?: boolean;
}

/** What tells an offer from a site's others in one run. */
export type OfferKey = Pick<Offer, "sku" | "name" | "currency" | "period"> & { url: string };

/** An amount that a user can pick as a page's price. */
export interface PriceChoice {
  amount: number;
  currency?: string;
  /** The text around it. */
  context: string;
  /** Finds it on every page of this template. */
  selector: string;
}

/** A link to a document, such as a menu or a price list. */
export interface FileLink {
  url: string;
  words: string;
  /** It lies on a host from which the page loads its own styles or images. */
  isAsset?: boolean;
  /** Its URL differed on an immediate refetch, as a signed one does. */
  rotates?: boolean;
}

/** Stands for the title in `Volatile.block`. */
export const TITLE = -1;

/** A block that differed on an immediate refetch. */
export interface Volatile {
  block: number;
  /** The text that stayed, with a gap between each part and the next. Two empty parts mean that nothing stayed. */
  stable: string[];
  /** Runs since it was last seen to differ. */
  quietRuns?: number;
}

/** All that Compset keeps of one web page. It is plain JSON. */
export interface Page {
  url: string;
  title: string;
  condition: Condition;
  /** What the site calls itself on this page. */
  siteName?: string;
  language?: string;
  canonical?: string;
  /** Where a prompt `<meta http-equiv="refresh">` leads. */
  refresh?: string;
  noindex: boolean;
  nofollow: boolean;
  /** All visible text, one entry for each paragraph, heading, list item or table row. */
  blocks: string[];
  /** For each block, its bits: `MAIN`, `CODE` and the others. */
  roles: number[];
  /** Table cells that hold nothing but code. */
  codeCells?: string[];
  volatile: Volatile[];
  /** Distinct absolute http(s) addresses, on this site and off it, without fragments. */
  links: string[];
  /** Those of `links` that are only ever marked `rel="nofollow"`. */
  nofollowLinks: string[];
  /** Pages that it leads to by other means than a link: translations, `#/` routes, buttons and frames. */
  indirectLinks?: string[];
  /** Those of `indirectLinks` that it shows in frames. */
  frames?: string[];
  files?: FileLink[];
  /** The URLs of its RSS and Atom feeds. */
  feeds?: string[];
  offers: Offer[];
  /** On a page that seems to sell one thing: the amounts that may be its price, the likeliest first. */
  priceChoices?: PriceChoice[];
  /** A hash of the title, the text and the offers. */
  fingerprint: string;
  /** The ignore rules that the page was read with. */
  rules: string[];
  /** The `READER` that read it. Release 0.1.0 stored neither this nor `fetchedAt`. */
  reader?: number;
  fetchedAt?: number;
  /** It was read from what a browser made of it. */
  rendered?: boolean;
  /** Of a rendered page: a sentence for each of its files that did not arrive. */
  lacks?: string[];
  /** Why some or all of it could not be seen, in a sentence. */
  blindSpot?: string;
  /** A browser would show more of it. */
  wantsBrowser?: boolean;
  /** The id of a picture of it, as the browser showed it. */
  picture?: string;
  /** What it was made from, if not from HTML. `data` is JSON or plain text, and `catalogue` a shop's list of products. */
  format?: "pdf" | "feed" | "data" | "catalogue";
  /** It had other offers on an immediate refetch. */
  rotatesOffers?: boolean;
}

export interface FetchedPage {
  url: string;
  bytes: Uint8Array;
  contentType?: string;
  /** Milliseconds since 1970. Clocks on the page are known by agreeing with it. */
  fetchedAt?: number;
}

export const mainBlocks = (page: Page): string[] =>
  page.blocks.filter((_, at) => (page.roles[at] & (MAIN | PICTURE)) === MAIN);

/** Whether a browser drew it without all that it needs. */
export const isHalfDrawn = ({ rendered, blindSpot }: Page): boolean => Boolean(rendered && blindSpot);

/** Whether two copies of a page come from the same source: its HTML, a browser or a catalogue. */
export const sameSource = (a: Page, b: Page): boolean =>
  !a.rendered === !b.rendered && (a.format === "catalogue") === (b.format === "catalogue");

/** Whether two copies of a page were read in the same way, so that whatever differs is the site's doing. */
export const sameReading = (a: Page, b: Page): boolean =>
  a.reader === b.reader && sameSource(a, b) && isHalfDrawn(a) === isHalfDrawn(b);

/** Of `Page.rules`, those that point at a price, and hide no text. */
export const isPriceRule = (rule: string): boolean => rule.startsWith("price ");
