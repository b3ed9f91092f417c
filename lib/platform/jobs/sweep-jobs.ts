import type { Platform } from "../platform.ts";
import { UNCHANGED } from "../records.ts";
import { MAX_RESTARTS, STALL_MS, STALLED } from "../stall.ts";
import { isOpen, JOBS, type JobRecord, jobKey } from "./job-record.ts";
import { deleteJob, sendWork } from "./jobs.ts";
import { JOB_KEPT_HOURS } from "./limits.ts";

export const JOB_RETENTION_MS = JOB_KEPT_HOURS * 3600_000;

async function restart(platform: Platform, seen: JobRecord): Promise<void> {
  const job = await platform.records.change(jobKey(seen.id), (current) => {
    if (current?.updatedAt !== seen.updatedAt) return UNCHANGED;
    const next = { ...current, updatedAt: platform.clock.now(), restarts: current.restarts + 1 };
    return next.restarts > MAX_RESTARTS ? { ...next, state: "failed" as const, error: STALLED } : next;
  });
  if (job && isOpen(job)) await sendWork(platform, job);
  if (job?.state === "failed") platform.log.count("JobsFailed");
}

/** Restarts stalled jobs, and deletes old ones. */
export async function sweepJobs(platform: Platform): Promise<void> {
  const now = platform.clock.now();
  // Listed before the records, so that a folder without a record is one that a deleted job's last step left.
  const files = await platform.data.list("jobs/");
  const jobs = await platform.records.list(JOBS);
  const ids = new Set(jobs.map((job) => job.id));
  await platform.data.remove(files.map(({ key }) => key).filter((key) => !ids.has(key.split("/")[1])));

  for (const job of jobs) {
    if (isOpen(job) && now - job.updatedAt > STALL_MS) await restart(platform, job);
    if (!isOpen(job) && now - job.updatedAt > JOB_RETENTION_MS) await deleteJob(platform, job.id);
  }
}
