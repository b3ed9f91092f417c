import {
  FetchError,
  type Fetcher,
  type FetchRequest,
  type FetchResponse,
  retryAfterMs,
} from "../../platform/network/fetcher.ts";
import type { Clock } from "../../platform/platform.ts";
import { CRAWLER_LIMITS } from "./limits.ts";
import type { CrawlError, CrawlState, Task } from "./state.ts";

export type Answer = FetchResponse | FetchError;

const FIRST_BACKOFF_MS = 100;
const BUSY = new Set([408, 429, 500, 502, 503, 504]);
const TURNED_AWAY = new Set([401, 403, 407, 429, 451, 999]);

/** Cloudflare and AWS WAF name their challenges in a header, whatever the status. */
const isChallenge = ({ headers }: FetchResponse): boolean =>
  headers["cf-mitigated"] === "challenge" || "x-amzn-waf-action" in headers;

export const isOutage = (answer: Answer): boolean =>
  answer instanceof FetchError || answer.status === 429 || answer.status >= 500;

export const challengeAt = (url: string): CrawlError => ({
  state: "blocked",
  reason: `${url} answered with a check for bots, which Compset does not try to pass.`,
});

/** Why an answer is of no use, unless it is a success. */
export function crawlErrorOf(answer: Answer, url: string): CrawlError | undefined {
  if (answer instanceof FetchError)
    return { state: answer.refused ? "blocked" : "unreachable", reason: answer.message };
  if (isChallenge(answer)) return challengeAt(url);
  if (answer.status < 300) return undefined;
  const state = TURNED_AWAY.has(answer.status) ? "blocked" : "unreachable";
  return { state, reason: `${url} answered ${answer.status}.` };
}

/** Waits until the next request is due, or else until the deadline. Says whether it is due. */
export async function awaitTurn(state: CrawlState, clock: Clock, deadline: number): Promise<boolean> {
  // A timer can fire a little early.
  while (clock.now() < Math.min(state.nextRequestAt, deadline)) {
    await clock.sleep(Math.min(state.nextRequestAt, deadline) - clock.now());
  }
  return clock.now() >= state.nextRequestAt;
}

export function pause(state: CrawlState, clock: Clock, waitMs: number): void {
  state.nextRequestAt = Math.max(state.nextRequestAt, clock.now() + waitMs);
  if (waitMs > CRAWLER_LIMITS.waitMs) {
    const reason = `The site asks for a pause of ${Math.ceil(waitMs / 60_000)} minutes, so the crawl ended.`;
    state.stopped = { state: "blocked", reason };
  }
}

function attemptsFor(answer: Answer): number {
  // A request that had no answer may have taken its whole time, so it gets one more try, not two.
  if (answer instanceof FetchError) return answer.refused ? 1 : 2;
  return BUSY.has(answer.status) && !isChallenge(answer) ? CRAWLER_LIMITS.attempts : 1;
}

/** Makes a task's request and sets the time of the next. Gives nothing if the task is to be tried again. */
export async function ask(
  state: CrawlState,
  fetcher: Fetcher,
  clock: Clock,
  task: Task,
  request: FetchRequest,
): Promise<Answer | undefined> {
  const answer = await fetcher.fetch(request).catch((error) => {
    if (error instanceof FetchError) return error;
    throw error;
  });
  state.requests++;
  const attempts = attemptsFor(answer);
  const failures = (task.failures ?? 0) + 1;
  const response = answer instanceof FetchError ? undefined : answer;
  if (response?.status === 429) {
    // The site finds us too quick, so the rest of the crawl is slower.
    state.delayMs = Math.max(state.delayMs, Math.min(2 * state.delayMs + FIRST_BACKOFF_MS, CRAWLER_LIMITS.slowedMs));
  }
  pause(state, clock, state.delayMs);
  if (attempts === 1) return answer;

  pause(state, clock, (response && retryAfterMs(response)) ?? 0);
  if (failures >= attempts || state.stopped) return answer;
  pause(state, clock, Math.min((state.delayMs + FIRST_BACKOFF_MS) * 2 ** (failures - 1), CRAWLER_LIMITS.waitMs));
  state.urgent.push({ ...task, failures });
}
