import { CorruptDataError, NotFoundError } from "../../core/errors.ts";
import { openSnapshot } from "../../core/snapshot.ts";
import { newId } from "../ids.ts";
import { type Platform, removeFolder } from "../platform.ts";
import { REMOVE } from "../records.ts";
import {
  JOB_RESULT,
  JOBS,
  type JobMessage,
  type JobRecord,
  jobFileKey,
  jobFolder,
  jobKey,
  jobResultKey,
} from "./job-record.ts";
import type { Job } from "./schema.ts";

function summarise({ id, kind, state, progress, createdAt, error }: JobRecord): Job {
  return { id, kind, state, progress, createdAt: new Date(createdAt).toISOString(), error };
}

/** Queues work that can outlast a request. `kind` names a JobKind in functions/jobs.ts. */
export async function startJob<Input>(
  { records, queues, clock, random }: Platform,
  request: { kind: string; input: Input; owner?: string },
): Promise<Job> {
  const now = clock.now();
  const job: JobRecord = {
    ...request,
    id: newId({ clock, random }),
    state: "queued",
    progress: 0,
    createdAt: now,
    updatedAt: now,
    step: 0,
    restarts: 0,
    files: [],
  };
  await records.change(jobKey(job.id), () => job);
  await queues.send("jobs", [{ id: job.id, step: 0 } satisfies JobMessage]);
  return summarise(job);
}

export async function readJob({ records, data, links }: Platform, id: string): Promise<Job> {
  const noSuchJob = new NotFoundError(`There is no job ${id}. Jobs are kept for a day.`);
  const job = await records.get(jobKey(id));
  if (!job) throw noSuchJob;
  if (job.state !== "done") return summarise(job);
  const stored = await data.get(jobResultKey(id));
  if (!stored && !(await records.get(jobKey(id)))) throw noSuchJob;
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
