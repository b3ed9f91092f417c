import type { Crawl } from "../pages/crawl.ts";
import { resolveAddress } from "./addresses.ts";
import { Crawler, type CrawlInput } from "./crawler.ts";
import { awaitTurn } from "./pacing.ts";
import { initialState, openState, packState } from "./state.ts";

export interface CrawlStepInput extends CrawlInput {
  /** What the last step returned. */
  checkpoint?: Uint8Array;
  /** In milliseconds since the epoch. Only a step's first request can start after it, but any can end after it. */
  deadline: number;
}

export interface CrawlProgress {
  pages: number;
  queued: number;
  requests: number;
}

export type CrawlStep = { done: true; crawl: Crawl } | { done: false; checkpoint: Uint8Array; progress: CrawlProgress };

/**
 * Crawls until the site is done or the deadline comes. A step changes nothing that it is given, so one that dies can
 * be run again from the same checkpoint. A site's faults are not thrown: they are the crawl's state and reasons.
 */
export async function crawlStep(input: CrawlStepInput): Promise<CrawlStep> {
  const { settings, clock, checkpoint, deadline } = input;
  const startedAt = clock.now();
  const state = checkpoint
    ? openState(checkpoint)
    : initialState(resolveAddress(settings.url) as string, settings.delayMs);
  const crawler = new Crawler(state, input);
  const timeUpAt = startedAt + settings.maxMinutes * 60_000 - state.spentMs;
  const requestsBefore = state.requests;

  for (let task = crawler.next(); task; task = crawler.next()) {
    const isDue = await awaitTurn(state, clock, Math.min(deadline, timeUpAt));
    const now = clock.now();
    if (isDue && now < timeUpAt && (now < deadline || state.requests === requestsBefore)) {
      await crawler.perform(task);
      continue;
    }
    state.urgent.push(task);
    if (now >= timeUpAt) {
      const reason = `The crawl stopped at its limit of ${settings.maxMinutes} minutes.`;
      state.stopped = { state: "unreachable", reason };
      break;
    }
    state.spentMs += now - startedAt;
    const progress = {
      pages: state.pages.size,
      queued: state.queue.length - state.position + state.files.length,
      requests: state.requests,
    };
    return { done: false, checkpoint: packState(state), progress };
  }
  return { done: true, crawl: crawler.finish() };
}
