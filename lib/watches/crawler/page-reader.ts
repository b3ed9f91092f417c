import { gunzipSync, gzipSync } from "node:zlib";
import type { FetchResponse } from "../../platform/network/fetcher.ts";
import type { Clock } from "../../platform/platform.ts";
import { isFeed, readFeed } from "../documents/feed.ts";
import { isPdf, readPdf } from "../documents/pdf.ts";
import type { CrawledPage } from "../pages/crawl.ts";
import { mainBlocks, type Page } from "../pages/page.ts";
import { textLength } from "../pages/text.ts";
import { tidyAddress } from "./addresses.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import { pause } from "./pacing.ts";
import type { Browser, RenderFailure, Rendering } from "./renderer.ts";
import { isHtml, read } from "./responses.ts";
import type { Robots } from "./robots.ts";
import type { CrawlSettings } from "./settings.ts";
import type { CrawlState } from "./state.ts";

/** Why an answer gave no page, in words that follow its URL. */
export interface Unreadable {
  fault: string;
  /** It is some other kind of file, which is nobody's fault. */
  isOtherFile?: boolean;
}

/** A page that lacks some of its files has been cut short if it keeps less than this share of its text or offers. */
const WHOLE_ENOUGH = 0.8;
/** With nothing to compare, it may have been if it says less than this. */
const LEAST_TEXT = 150;

const asHtml = (response: FetchResponse, html: string | Uint8Array): FetchResponse => ({
  ...response,
  body: Buffer.from(html),
  headers: { ...response.headers, "content-type": "text/html; charset=utf-8" },
});

const lengthOf = (page: Page): number => textLength(mainBlocks(page));

/** Why a rendering cannot stand for its page: it is blank, or it has shrunk along with the failure of one of its files. */
function flawOf(page: Page, former?: Page): string | undefined {
  if (page.condition === "needs-browser" || page.condition === "empty") return page.lacks?.at(-1) ?? "it stays blank";
  if (!former?.rendered) return undefined;
  const hasShrunk =
    lengthOf(page) < WHOLE_ENOUGH * lengthOf(former) || page.offers.length < WHOLE_ENOUGH * former.offers.length;
  return hasShrunk ? page.lacks?.find((lack) => !former.lacks?.includes(lack)) : undefined;
}

/** Makes pages of answers: HTML as it comes or as a browser shows it, PDFs and feeds. */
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
  renders({ condition, wantsBrowser, rendered, format, refresh }: Page): boolean {
    const { browser } = this.settings;
    if (!this.browser || browser === "never" || format || refresh) return false;
    return (
      condition === "needs-browser" || (condition === "ok" && Boolean(wantsBrowser || rendered || browser === "always"))
    );
  }

  async read(
    url: string,
    response: FetchResponse,
    former?: Page,
    wantsPicture = false,
  ): Promise<CrawledPage | Unreadable> {
    const isDocument = isPdf(response.body);
    if (!isDocument && (!isHtml(response.headers["content-type"]) || isFeed(response.body))) {
      return { fault: "is not a web page", isOtherFile: true };
    }
    if (response.truncated) return { fault: `is over ${response.body.length / 2 ** 20} MiB` };
    if (isDocument) {
      const pdf = await readPdf(response.body);
      return "fault" in pdf
        ? pdf
        : { ...read(url, asHtml(response, pdf.html), this.settings), condition: "ok", format: "pdf" };
    }
    const plain = read(url, response, this.settings);
    if (!this.renders(plain)) return plain;
    const rendering = await this.render(url, response, wantsPicture);
    if ("failure" in rendering) return this.unrendered(plain, former, rendering);

    const shown = read(url, asHtml(response, gunzipSync(Buffer.from(rendering.document, "base64"))), this.settings);
    // The HTML can stay the same while the data behind it changes, so its validators are of no use.
    const page = { ...shown, rendered: true, lacks: rendering.lacks, etag: undefined, lastModified: undefined };
    if (rendering.movedTo) return { ...page, refresh: rendering.movedTo };
    const failure = flawOf(page, former);
    if (failure) return this.unrendered(plain, former, { failure });
    if (page.lacks && lengthOf(page) < LEAST_TEXT && page.offers.length === 0 && !this.state.notes.has("lacks")) {
      this.state.notes.set("lacks", `${page.url} may be incomplete: ${page.lacks.at(-1)}`);
    }
    const picture = rendering.picture && (await this.browser?.keepPicture?.(Buffer.from(rendering.picture, "base64")));
    return { ...page, picture };
  }

  /** A feed's own heading, and then each of its entries. Nothing, if the answer is no feed. */
  entries(url: string, response: FetchResponse): CrawledPage[] | undefined {
    if (response.status !== 200 || !isFeed(response.body)) return undefined;
    const entries = readFeed({
      url: tidyAddress(url),
      bytes: response.body,
      contentType: response.headers["content-type"],
    });
    return entries.map((entry) => ({
      ...read(
        entry.url,
        { ...asHtml(response, entry.html), headers: { "content-type": "text/html; charset=utf-8" } },
        this.settings,
      ),
      url: entry.url.includes("#") ? entry.url : tidyAddress(entry.url),
      condition: "ok",
      format: "feed",
    }));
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
      delayMs: state.delayMs,
      wantsPicture: wantsPicture && this.browser?.keepPicture !== undefined,
    });
    if ("failure" in rendering && rendering.hasNoBrowser) state.noBrowser = rendering;
    else pause(state, this.clock, Math.max(state.delayMs, ("pauseMs" in rendering && rendering.pauseMs) || 0));
    return rendering;
  }

  /** The page as it came. If a browser showed it last time, it is marked so that that copy stays. */
  private unrendered(
    plain: CrawledPage,
    former: Page | undefined,
    { failure, hasNoBrowser }: RenderFailure,
  ): CrawledPage {
    const { notes, reasons } = this.state;
    const why = `${hasNoBrowser ? "Pages that need a browser were not rendered" : `${plain.url} could not be rendered`}: ${failure}`;
    const told = former?.rendered ? reasons : notes;
    if (!told.has("browser") && (former?.rendered || plain.condition !== "ok" || this.settings.browser === "always")) {
      told.set("browser", hasNoBrowser || why.endsWith(".") ? why : `${why}.`);
    }
    return former?.rendered ? { ...plain, condition: "needs-browser", offers: [] } : plain;
  }
}
