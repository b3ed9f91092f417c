import type { Browser } from "playwright-core";
import { USER_AGENT } from "../../platform/network/fetcher.ts";
import type { BarePlatform } from "../../platform/platform.ts";
import type { RenderEvent, RenderFailure, Rendering, RenderRequest } from "../crawler/renderer.ts";
import { launchChromium, NoBrowserError } from "./chromium.ts";
import { RENDER_LIMITS } from "./limits.ts";
import { Loader, resourceCache } from "./loader.ts";
import { PageFault, VIEWPORT, visit } from "./visit.ts";
import { type Allowance, watchOver } from "./watchdog.ts";

type World = Pick<BarePlatform, "network" | "clock">;

/** The same visitor every time, wherever Compset runs. */
const VISITOR = {
  viewport: VIEWPORT,
  userAgent: USER_AGENT,
  locale: "en-US",
  timezoneId: "UTC",
  reducedMotion: "reduce",
  acceptDownloads: false,
  serviceWorkers: "block",
  // Images are put into the page for its picture.
  bypassCSP: true,
} as const;

/** One warm instance of the render function. It keeps a browser open for as long as one crawl keeps calling. */
export class PageRenderer {
  browser?: Browser;
  readonly #allowance: Allowance;
  readonly #cache = resourceCache();
  #session?: string;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(allowance: Allowance = RENDER_LIMITS) {
    this.#allowance = allowance;
  }

  /** One at a time, as on Lambda. */
  handle(event: RenderEvent, world: World): Promise<Rendering | RenderFailure | undefined> {
    const handled = this.#turn.then(async () => {
      if (!("release" in event)) return this.#render(event, world);
      if (event.session === this.#session) await this.#close();
    });
    this.#turn = handled.catch(() => {});
    return handled;
  }

  async #close(): Promise<void> {
    const { browser } = this;
    this.browser = undefined;
    await browser?.close();
  }

  async #render(order: RenderRequest, { network, clock }: World): Promise<Rendering | RenderFailure> {
    const loader = new Loader(order, { network, clock, cache: this.#cache });
    const over = new AbortController();
    // A click that hangs or crashes the page does not lose what it showed until then.
    let unclicked: Rendering | undefined;
    const keep = (rendering: Rendering) => {
      unclicked = rendering;
    };
    try {
      if (order.session !== this.#session || !this.browser?.isConnected()) await this.#close();
      this.#session = order.session;
      this.browser ??= await launchChromium();
      const context = await this.browser.newContext(VISITOR);
      const visiting = visit(context, loader, order, keep).finally(() => context.close());
      return await Promise.race([visiting, watchOver(this.browser, loader, this.#allowance, over.signal)]);
    } catch (error) {
      if (error instanceof NoBrowserError) return { failure: error.message, hasNoBrowser: true };
      if (!this.browser) throw error;
      await this.#close();
      return unclicked ?? { failure: error instanceof PageFault ? error.message : "it crashed the browser" };
    } finally {
      over.abort();
      await loader.close();
    }
  }
}
