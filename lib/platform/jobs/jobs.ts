import { CorruptDataError, NotFoundError } from "../../core/errors.ts";
import { openSnapshot } from "../../core/snapshot.ts";
import { newId } from "../ids.ts";
import { type Platform, removeFolder } from "../platform.ts";
import { REMOVE, UNCHANGED } from "../records.ts";
import {
  isOpen,
  JOB_RESULT,
  JOBS,
  type JobMessage,
  type JobRecord,
  jobFileKey,
  jobFolder,
  jobKey,
  jobResultKey,
  type PartMessage,
} from "./job-record.ts";
import { CANCELLED, type Job } from "./schema.ts";

function summarise({ id, kind, state, progress, createdAt, error }: JobRecord): Job {
  return { id, kind, state, progress, createdAt: new Date(createdAt).toISOString(), error };
}

const noSuchJob = (id: string): NotFoundError => new NotFoundError(`There is no job ${id}. Jobs are kept for a day.`);

/** Queues what an open job waits for: its next step, or the next part in each lane. */
export async function sendWork({ queues }: Platform, { id, step, parts }: JobRecord): Promise<void> {
  if (!parts) return queues.send("jobs", [{ id, step } satisfies JobMessage]);
  const next = parts.lanes.filter((part) => part < parts.count);
  await queues.send(
    "job-parts",
    next.map((part): PartMessage => ({ id, step, part })),
  );
}

/** Queues work that can outlast a request. `kind` names a JobKind in functions/jobs.ts. */
export async function startJob<Input>(
  platform: Platform,
  request: Pick<JobRecord, "kind" | "owner" | "startedBy"> & { input: Input },
): Promise<Job> {
  const now = platform.clock.now();
  const job: JobRecord = {
    ...request,
    id: newId(platform),
    state: "queued",
    progress: 0,
    createdAt: now,
    updatedAt: now,
    step: 0,
    restarts: 0,
    files: [],
  };
  await platform.records.change(jobKey(job.id), () => job);
  await sendWork(platform, job);
  return summarise(job);
}

export async function readJob({ records, data, links }: Platform, id: string): Promise<Job> {
  const job = await records.get(jobKey(id));
  if (!job) throw noSuchJob(id);
  if (job.state !== "done") return summarise(job);
  const stored = await data.get(jobResultKey(id));
  if (!stored && !(await records.get(jobKey(id)))) throw noSuchJob(id);
  if (!stored) throw new CorruptDataError(`The result of job ${id} is missing.`);
  const files = await Promise.all(
    job.files.map(async (file) => ({
      name: file.name,
      size: file.size,
      url: await links.download(jobFileKey(id, file.name), file),
    })),
  );
  return { ...summarise(job), result: openSnapshot(JOB_RESULT, stored).header, files };
}

/** Newest first, without their results. */
export async function listJobs({ records }: Platform, page: { after?: string; limit: number }): Promise<Job[]> {
  return (await records.list(JOBS, { ...page, descending: true })).map(summarise);
}

/** A job that has ended stays as it is. A step under way stops when it next shows its progress. */
export async function cancelJob(platform: Platform, id: string): Promise<Job> {
  const job = await platform.records.change(jobKey(id), (current) =>
    current && isOpen(current)
      ? { ...current, state: "failed" as const, error: CANCELLED, updatedAt: platform.clock.now() }
      : UNCHANGED,
  );
  if (job?.state === "failed") await removeFolder(platform.data, jobFolder(id));
  return readJob(platform, id);
}

export async function deleteJob({ records, data }: Platform, id: string): Promise<void> {
  // The record goes first, so that no reader finds it without its files. After a crash, the sweep removes those.
  await records.change(jobKey(id), () => REMOVE);
  await removeFolder(data, jobFolder(id));
}

export async function deleteJobsOf(platform: Platform, owner: string): Promise<void> {
  for (const job of await platform.records.list(JOBS)) {
    if (job.owner === owner) await deleteJob(platform, job.id);
  }
}
