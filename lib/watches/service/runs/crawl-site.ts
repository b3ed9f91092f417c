import { createHash } from "node:crypto";
import type { Fetcher } from "../../../platform/network/fetcher.ts";
import { withFetcher } from "../../../platform/network/network.ts";
import type { Platform } from "../../../platform/platform.ts";
import { type CrawlStep, type CrawlStepInput, crawlStep } from "../../crawler/crawl.ts";
import { CRAWLER_LIMITS } from "../../crawler/limits.ts";
import type { Browser, RenderEvent, RenderFailure, Rendering } from "../../crawler/renderer.ts";

const FIRST_STEP_MS = 2_000;
const LONGEST_STEP_MS = 5 * 60_000;

interface StepOptions {
  /** The step's number, from 0. */
  number: number;
  /** When the function will be stopped. */
  deadline: number;
  /** How many other crawls are on the same host. Each adds a pause, so that together they keep the pace of one. */
  others?: number;
  /** The same for each step of one crawl, and for no other. */
  session: string;
  keepPicture?: Browser["keepPicture"];
}

/**
 * One step of a crawl. Steps start short, so that progress shows at once, and grow, so that a large site is not
 * forever being stored and read back. Each takes at most half of the time left, for a checkpoint must follow it.
 */
export async function crawlForAWhile(
  { network, clock, render }: Platform,
  step: Omit<CrawlStepInput, "fetcher" | "clock" | "deadline">,
  { number, deadline, others = 0, session, keepPicture }: StepOptions,
): Promise<CrawlStep> {
  const milliseconds = Math.min(FIRST_STEP_MS * 1.5 ** number, LONGEST_STEP_MS, (deadline - clock.now()) / 2);
  const pause = Math.min(others * step.settings.delayMs, CRAWLER_LIMITS.delayMs);
  // The render function learns no watch's name.
  const call = { session: createHash("sha256").update(session).digest("hex") };
  let hasRendered = false;
  const browser: Browser = {
    async render(request) {
      hasRendered = true;
      const reply = await render({ ...call, ...request, delayMs: request.delayMs + pause } satisfies RenderEvent);
      return (
        (reply as Rendering | RenderFailure | null) ?? { failure: "it took more time or memory than the browser has" }
      );
    },
    keepPicture,
  };
  try {
    return await withFetcher(network, (guarded) => {
      const slowed: Fetcher = { ...guarded, fetch: (request) => clock.sleep(pause).then(() => guarded.fetch(request)) };
      const fetcher = pause > 0 ? slowed : guarded;
      return crawlStep({ ...step, fetcher, browser, clock, deadline: clock.now() + milliseconds });
    });
  } finally {
    // Should this fail, the next crawl to call that instance closes the browser.
    if (hasRendered) await render({ ...call, release: true } satisfies RenderEvent).catch(() => {});
  }
}
