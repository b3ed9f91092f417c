import { hash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { FetchResponse } from "../../platform/network/fetcher.ts";
import type { Clock } from "../../platform/platform.ts";
import { dataAsHtml, jsonIn } from "../documents/data.ts";
import { isFeed, readFeed } from "../documents/feed.ts";
import { DOCUMENT_LIMITS } from "../documents/limits.ts";
import { isPdf, readPdf } from "../documents/pdf.ts";
import { type CrawledPage, LASTING_RUNS } from "../pages/crawl.ts";
import { decodePage } from "../pages/document.ts";
import { mainBlocks, type Offer, type Page, PICTURE, READER, REVEALED } from "../pages/page.ts";
import { NOTICE_LENGTH } from "../pages/template.ts";
import { textLength } from "../pages/text.ts";
import { productsIn } from "../prices/shop-data.ts";
import { routeOf, tidyAddress } from "./addresses.ts";
import { cookieHeader } from "./cookies.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { pause } from "./pacing.ts";
import type { Browser, RenderFailure, Rendering } from "./renderer.ts";
import { isHtml, read, readAs, withOffers } from "./responses.ts";
import type { Robots } from "./robots.ts";
import type { CrawlSettings } from "./settings.ts";
import type { CrawlState } from "./state.ts";

/** Why an answer gave no page, in words that follow its URL. */
export interface Unreadable {
  fault: string;
  /** It is some other kind of file, which is nobody's fault. */
  isOtherFile?: boolean;
}

/** A page that has long lacked one of its files is compared again if it keeps this share of its text and offers. */
const WHOLE_ENOUGH = 0.8;

const needsBrowser = ({ url, condition, wantsBrowser }: Page): boolean =>
  condition === "needs-browser" || (condition === "ok" && Boolean(wantsBrowser || routeOf(url)));

/** Whether a page has less than this share of its former offers or blocks, or has lost much of its wording. */
function hasShrunk(former: Page, page: Page, share: number): boolean {
  const [before, after] = [former, page].map((each) => mainBlocks(each).map((text) => text.replace(/\d+/g, "0")));
  const kept = new Set(after);
  return (
    page.offers.length < share * former.offers.length ||
    after.length < share * before.length ||
    textLength(share < 1 ? after : before.filter((text) => kept.has(text))) < WHOLE_ENOUGH * textLength(before)
  );
}

/** Adds to a page the text, offers and links that it has only after a click. */
function withRevealed(page: CrawledPage, clicked: Page): CrawledPage {
  const keyOf = ({ name, price, period }: Offer) => `${name} ${price} ${period}`;
  const [said, offered] = [new Set(page.blocks), new Set(page.offers.map(keyOf))];
  const fresh = [...clicked.blocks.keys()].filter(
    (at) => !said.has(clicked.blocks[at]) && !(clicked.roles[at] & PICTURE),
  );
  const linked = new Set(page.links);
  const links = [...clicked.links, ...(clicked.indirectLinks ?? [])].filter((link) => !linked.has(link));
  return {
    ...page,
    blocks: page.blocks.concat(fresh.map((at) => clicked.blocks[at])),
    roles: page.roles.concat(fresh.map((at) => clicked.roles[at] | REVEALED)),
    offers: page.offers.concat(clicked.offers.filter((offer) => !offered.has(keyOf(offer)))),
    indirectLinks: [...new Set([...(page.indirectLinks ?? []), ...links])],
    fingerprint: hash("sha1", page.fingerprint + clicked.fingerprint, "base64url"),
  };
}

/** Makes pages of answers: HTML as it comes or as a browser shows it, PDFs, feeds and JSON. */
export class PageReader {
  private readonly state: CrawlState;
  private readonly settings: CrawlSettings;
  private readonly clock: Clock;
  private readonly browser?: Browser;

  constructor(state: CrawlState, settings: CrawlSettings, clock: Clock, browser?: Browser) {
    this.state = state;
    this.settings = settings;
    this.clock = clock;
    this.browser = browser;
  }

  /** Whether a page like this goes to the browser. A check for bots never does. */
  renders(page: Page): boolean {
    const { browser } = this.settings;
    if (!this.browser || browser === "never" || page.format || page.refresh) return false;
    return needsBrowser(page) || (page.condition === "ok" && Boolean(page.rendered || browser === "always"));
  }

  async read(
    url: string,
    response: FetchResponse,
    former?: CrawledPage,
    wantsPicture = false,
  ): Promise<CrawledPage | Unreadable> {
    const { body, headers, truncated } = response;
    if (truncated) return { fault: `is over ${body.length / 2 ** 20} MiB` };
    if (isPdf(body)) return this.readPdf(url, response);
    // Data is read only where a watch names it, and an address that gave a page is not taken to have become data.
    const isStart = (this.state.home ?? tidyAddress(url)) === tidyAddress(url);
    const data = isStart && (!former || former.format === "data") ? this.readData(url, response) : undefined;
    if (data) return data;
    if (former?.format === "data") return { fault: "no longer answers with its data" };
    if (!isHtml(headers["content-type"]) || isFeed(body)) return { fault: "is not a web page", isOtherFile: true };

    const plain = read(url, response, this.settings);
    if (this.renders(plain)) return this.readRendered(plain, response, former, wantsPicture);
    return needsBrowser(plain) && !plain.refresh
      ? this.unrendered(plain, undefined, "the watch uses no browser")
      : plain;
  }

  private async readPdf(url: string, response: FetchResponse): Promise<CrawledPage | Unreadable> {
    const pdf = await readPdf(response.body);
    if ("fault" in pdf) return pdf;
    const { pdfPages } = DOCUMENT_LIMITS;
    const blindSpot =
      pdf.pages > pdfPages ? `${url} has ${pdf.pages} pages, of which ${pdfPages} were read.` : undefined;
    return { ...readAs(url, pdf.html, response, this.settings), condition: "ok", format: "pdf", blindSpot };
  }

  private readData(url: string, response: FetchResponse): CrawledPage | Unreadable | undefined {
    const contentType = response.headers["content-type"] ?? "";
    const text = decodePage({ url, bytes: response.body, contentType });
    const json = jsonIn(text);
    if (!json && !/^text\/(?:plain|csv)/i.test(contentType)) return undefined;
    const html = dataAsHtml(text, json);
    if (html === undefined) return { fault: "holds too many values to compare" };
    const page = readAs(url, html, response, this.settings);
    const offers = json ? productsIn(json, url).flatMap((product) => product.offers) : page.offers;
    return { ...withOffers(page, offers), format: "data" };
  }

  /** A feed's own heading, and then each of its entries. Nothing, if the answer is no feed. */
  entries(url: string, response: FetchResponse): CrawledPage[] | undefined {
    if (response.status !== 200 || !isFeed(response.body)) return undefined;
    const feed = { url: tidyAddress(url), bytes: response.body, contentType: response.headers["content-type"] };
    return readFeed(feed).map((entry) => ({
      ...readAs(entry.url, entry.html, { ...response, headers: {} }, this.settings),
      url: entry.url.includes("#") ? entry.url : tidyAddress(entry.url),
      condition: "ok",
      format: "feed",
    }));
  }

  private async readRendered(
    plain: CrawledPage,
    response: FetchResponse,
    former: CrawledPage | undefined,
    wantsPicture: boolean,
  ): Promise<CrawledPage> {
    const { url } = plain;
    const rendering = await this.render(url, response, wantsPicture);
    if ("failure" in rendering) return this.unrendered(plain, former, rendering.failure);
    const { document, afterClicks = [], links = [], lacks, outage, hasMore, movedTo } = rendering;
    const [shown, ...clicked] = [document, ...afterClicks].map((packed) =>
      readAs(url, gunzipSync(Buffer.from(packed, "base64")), response, this.settings),
    );
    shown.indirectLinks = [...(shown.indirectLinks ?? []), ...links];
    // The HTML can stay the same while the data behind it changes, so its validators are of no use.
    const page = {
      ...clicked.reduce(withRevealed, shown),
      rendered: true,
      lacks,
      etag: undefined,
      lastModified: undefined,
    };
    if (movedTo) return { ...page, refresh: movedTo };
    if (page.condition === "needs-browser" || page.condition === "empty" || (page.condition === "outage" && outage))
      return this.unrendered(plain, former, outage ?? lacks?.at(-1) ?? "it stays blank");

    // A file that has begun to fail matters if the page has lost something along with it.
    const newLack = [outage, ...(lacks ?? [])].find((lack) => lack && !former?.lacks?.includes(lack));
    const hasLost = (share: number) => newLack && former?.rendered && hasShrunk(former, page, share);
    const hasLasted = (former?.unreadRuns ?? 0) + 1 >= LASTING_RUNS;
    if (newLack && hasLost(hasLasted ? WHOLE_ENOUGH : 1)) return this.unrendered(plain, former, newLack);
    // With no whole copy to go by, the site's own files matter, and on a thin page any file does.
    const wasWhole = former?.rendered && !former.blindSpot && former.reader === READER;
    const isThin = page.offers.length === 0 && textLength(mainBlocks(page)) < NOTICE_LENGTH / 2;
    const doubt = wasWhole ? hasLost(1) && newLack : (outage ?? (isThin && lacks?.at(-1)));
    const gap = doubt || (hasMore && "it goes on past the limit for scrolling and clicking.");
    return {
      ...page,
      blindSpot: gap ? `${url} may be incomplete: ${gap}` : undefined,
      unrendered: former && !former.rendered && plain.condition === "ok" ? plain : undefined,
      picture: rendering.picture && (await this.browser?.keepPicture?.(Buffer.from(rendering.picture, "base64"))),
    };
  }

  private async render(
    url: string,
    response: FetchResponse,
    wantsPicture: boolean,
  ): Promise<Rendering | RenderFailure> {
    const { state } = this;
    if (state.noBrowser) return state.noBrowser;
    const document = gzipSync(response.body).toString("base64");
    if (document.length > CRAWLER_LIMITS.renderedBytes) return { failure: "it is too large" };
    const rendering = await (this.browser as Browser).render({
      url,
      document,
      contentType: response.headers["content-type"],
      robots: state.robots.get(new URL(url).origin) as Robots,
      ...cookieHeader(state.cookies, url),
      delayMs: state.delayMs,
      wantsPicture: wantsPicture && this.browser?.keepPicture !== undefined,
    });
    if ("failure" in rendering && rendering.hasNoBrowser) state.noBrowser = rendering;
    else pause(state, this.clock, Math.max(state.delayMs, ("pauseMs" in rendering && rendering.pauseMs) || 0));
    return rendering;
  }

  /** The page as it came. If a browser showed it last time, or it is a route, its HTML is not worth comparing. */
  private unrendered(plain: CrawledPage, former: Page | undefined, failure: string): CrawledPage {
    // The sentence for a missing browser ends in a command to copy.
    const stop = failure.endsWith(".") || this.state.noBrowser ? "" : ".";
    const page = { ...plain, blindSpot: `${plain.url} could not be rendered: ${failure}${stop}` };
    return former?.rendered || routeOf(plain.url) ? { ...page, condition: "needs-browser", offers: [] } : page;
  }
}
