/** Bits of `Page.roles`. */
export const MAIN = 1;
export const CODE = 2;
export const HEADING = 4;

/**
 * Only an `ok` page has content to compare. `gone` says "not found" with a 200; `challenge` is a bot check; `outage` is
 * a maintenance or error notice; `needs-browser` gets all its text from scripts.
 */
export type Condition = "ok" | "gone" | "challenge" | "outage" | "empty" | "needs-browser";

export interface Offer {
  sku?: string;
  name?: string;
  price?: number;
  currency?: string;
  /** A schema.org name, such as `InStock`. */
  availability?: string;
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
  /** For each block, its `MAIN`, `CODE` and `HEADING` bits. */
  roles: number[];
  volatile: Volatile[];
  /** Distinct absolute http(s) addresses, on this site and off it, without fragments. */
  links: string[];
  /** Those of `links` that are only ever marked `rel="nofollow"`. */
  nofollowLinks: string[];
  offers: Offer[];
  /** A hash of the title, the text and the offers. */
  fingerprint: string;
  /** The ignore rules that the page was read with. */
  rules: string[];
}

export interface FetchedPage {
  url: string;
  bytes: Uint8Array;
  contentType?: string;
  /** Milliseconds since 1970. With it, a line that shows today's date is taken for a clock. */
  fetchedAt?: number;
}

export const mainBlocks = (page: Page): string[] => page.blocks.filter((_, at) => page.roles[at] & MAIN);
