import { sweepJobs } from "../../platform/jobs/sweep-jobs.ts";
import type { Platform } from "../../platform/platform.ts";
import { sweepDrafts } from "./drafts.ts";
import { sweepMarkets } from "./sweep-markets.ts";

export async function keepHouse(platform: Platform): Promise<void> {
  const sweeps = await Promise.allSettled([sweepMarkets(platform), sweepJobs(platform), sweepDrafts(platform)]);
  for (const sweep of sweeps) if (sweep.status === "rejected") throw sweep.reason;
}
