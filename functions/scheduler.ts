import { fetchDueSources } from "../lib/markets/service/sources/sources.ts";
import { awsPlatform } from "../lib/platform/aws/platform.ts";
import { lambda } from "../lib/platform/invocation.ts";
import { schedule } from "../lib/watches/service/runs/scheduler.ts";

export const handler = lambda(awsPlatform).handler(async (_event, { platform }) => {
  const outcomes = await Promise.allSettled([schedule(platform), fetchDueSources(platform)]);
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
});
