import { crawlStep } from "../crawler/crawl.ts";
import { createGuardedFetcher } from "../crawler/fetcher.ts";
import type { ReadingPlatform } from "../platform/platform.ts";

const FIRST_STEP_MS = 2_000;
const LONGEST_STEP_MS = 5 * 60_000;

type Step = Omit<Parameters<typeof crawlStep>[0], "fetcher" | "deadline">;

/**
 * One step of a crawl. Steps start short, so that progress shows at once, and grow, so that a large site is not
 * forever being stored and read back. Each takes at most half of the time left, for a checkpoint must follow it.
 */
export async function crawlForAWhile(
  { settings, clock }: ReadingPlatform,
  step: Step,
  timing: { number: number; deadline: number },
): ReturnType<typeof crawlStep> {
  const milliseconds = Math.min(
    FIRST_STEP_MS * 1.5 ** timing.number,
    LONGEST_STEP_MS,
    (timing.deadline - clock.now()) / 2,
  );
  const fetcher = createGuardedFetcher({ allowHosts: settings.allowHosts });
  try {
    return await crawlStep({ ...step, fetcher, deadline: Date.now() + milliseconds });
  } finally {
    await fetcher.close();
  }
}
