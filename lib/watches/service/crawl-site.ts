import type { Fetcher } from "../../platform/network/fetcher.ts";
import { withFetcher } from "../../platform/network/network.ts";
import type { Platform } from "../../platform/platform.ts";
import { type CrawlStep, type CrawlStepInput, crawlStep } from "../crawler/crawl.ts";
import { CRAWLER_LIMITS } from "../crawler/limits.ts";

const FIRST_STEP_MS = 2_000;
const LONGEST_STEP_MS = 5 * 60_000;

interface Pace {
  /** The step's number, from 0. */
  number: number;
  /** When the function will be stopped. */
  deadline: number;
  /** How many other crawls are on the same host. Each adds a pause, so that together they keep the pace of one. */
  others?: number;
}

/**
 * One step of a crawl. Steps start short, so that progress shows at once, and grow, so that a large site is not
 * forever being stored and read back. Each takes at most half of the time left, for a checkpoint must follow it.
 */
export async function crawlForAWhile(
  { network, clock }: Platform,
  step: Omit<CrawlStepInput, "fetcher" | "clock" | "deadline">,
  { number, deadline, others = 0 }: Pace,
): Promise<CrawlStep> {
  const milliseconds = Math.min(FIRST_STEP_MS * 1.5 ** number, LONGEST_STEP_MS, (deadline - clock.now()) / 2);
  const pause = Math.min(others * step.settings.delayMs, CRAWLER_LIMITS.delayMs);
  return withFetcher(network, (guarded) => {
    const slowed: Fetcher = { ...guarded, fetch: (request) => clock.sleep(pause).then(() => guarded.fetch(request)) };
    return crawlStep({ ...step, fetcher: pause > 0 ? slowed : guarded, clock, deadline: clock.now() + milliseconds });
  });
}
