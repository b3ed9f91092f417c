import type { Robots } from "./robots.ts";

/* What the crawler and the render function say to each other. It is JSON, so bytes travel as base64. */

export interface RenderRequest {
  /** The same for all pages of one crawl. They share a browser and the site's scripts with no other crawl. */
  session: string;
  url: string;
  /** The page as the crawler fetched it, gzipped. */
  document: string;
  contentType?: string;
  /** Those of the page's own origin. */
  robots: Robots;
  /** The `Cookie` header without which the page's own site lets nobody in. */
  cookie?: string;
  delayMs: number;
  wantsPicture: boolean;
}

export interface Rendering {
  /** What a visitor sees, as UTF-8 HTML, gzipped. */
  document: string;
  /** The same after each click that changed it. */
  afterClicks?: string[];
  /** Where clicks led. */
  links?: string[];
  /** A JPEG. */
  picture?: string;
  /** Where a script sent the visitor. */
  movedTo?: string;
  /** A sentence for each script, style sheet or datum that the page asked for and did not get. */
  lacks?: string[];
  /** The first of those that is the site's own script, or an outage of its own data. */
  outage?: string;
  /** Scrolling or a button was still bringing more when the visit ended. */
  hasMore?: boolean;
  /** How long the site has asked to be left alone. */
  pauseMs?: number;
}

export interface RenderFailure {
  /** Completes "URL could not be rendered: …". */
  failure: string;
  /** No other page would fare better. */
  hasNoBrowser?: boolean;
}

/** `release` says that the crawl has paused or ended, so that its browser can close. */
export type RenderEvent = RenderRequest | { session: string; release: true };

/** What a crawl is given for the pages that need scripts. */
export interface Browser {
  render(request: Omit<RenderRequest, "session">): Promise<Rendering | RenderFailure>;
  /** Stores a picture, and gives its id. Without it, none is taken. */
  keepPicture?(jpeg: Uint8Array): Promise<string>;
}
