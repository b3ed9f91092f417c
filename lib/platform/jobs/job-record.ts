import type { SnapshotFormat } from "../../core/snapshot.ts";
import type { Failure } from "../failure.ts";
import { failureOf, type IfUnreadable } from "../failure.ts";
import type { Role } from "../platform.ts";
import type { Partition, RecordKey } from "../records.ts";
import type { Job } from "./schema.ts";

export interface JobFile {
  name: string;
  type: string;
  size: number;
}

export interface JobRecord {
  id: string;
  kind: string;
  /** "markets/NAME" or "watches/NAME": the job is deleted with it. */
  owner?: string;
  /** The role that started it, where the read-only one may. */
  startedBy?: Role;
  input: unknown;
  state: Job["state"];
  progress: number;
  createdAt: number;
  updatedAt: number;
  /** The number of the step to run next. */
  step: number;
  /** What the step before left for it. */
  carried?: unknown;
  /** Set while the step waits for parts. Lane `n` runs every `lanes.length`th part from `n`, and holds its next. */
  parts?: { count: number; lanes: number[] };
  /** How often the housekeeper has restarted this step. */
  restarts: number;
  files: JobFile[];
  error?: Failure;
}

export interface JobMessage {
  id: string;
  step: number;
}

export interface PartMessage extends JobMessage {
  part: number;
}

/** A record that cannot be read counts as a job that failed long ago, so the next sweep removes it. */
export const JOBS: Partition<JobRecord> & IfUnreadable<JobRecord> = {
  partition: "jobs",
  format: 1,
  ifUnreadable(id, error) {
    const counts = { progress: 0, createdAt: 0, updatedAt: 0, step: 0, restarts: 0 };
    return { id, kind: "unknown", input: null, state: "failed", error: failureOf(error), files: [], ...counts };
  },
};

export const JOB_RESULT: SnapshotFormat = { kind: "job result", version: 1 };

export const jobKey = (id: string): RecordKey<JobRecord> => ({ ...JOBS, id });
export const jobFolder = (id: string): string => `jobs/${id}/`;
export const jobResultKey = (id: string): string => `${jobFolder(id)}result`;
export const jobFileKey = (id: string, name: string): string => `${jobFolder(id)}files/${encodeURIComponent(name)}`;

export const isOpen = (job: JobRecord): boolean => job.state === "queued" || job.state === "running";
