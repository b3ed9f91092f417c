import type { Failure } from "../api/schemas.ts";
import type { SnapshotFormat } from "../core/snapshot.ts";
import type { Partition, RecordKey } from "../platform/records.ts";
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
  input: unknown;
  state: Job["state"];
  progress: number;
  createdAt: number;
  updatedAt: number;
  /** The number of the step to run next. */
  step: number;
  /** What the step before left for it. */
  carried?: unknown;
  /** How often the housekeeper has restarted this step. */
  restarts: number;
  files: JobFile[];
  error?: Failure;
}

export interface JobMessage {
  id: string;
  step: number;
}

export const JOBS: Partition<JobRecord> = { partition: "jobs", format: 1 };
export const JOB_RESULT: SnapshotFormat = { kind: "job result", version: 1 };

export const jobKey = (id: string): RecordKey<JobRecord> => ({ ...JOBS, id });
export const jobFolder = (id: string): string => `jobs/${id}/`;
export const jobResultKey = (id: string): string => `${jobFolder(id)}result`;
export const jobFileKey = (id: string, name: string): string => `${jobFolder(id)}files/${encodeURIComponent(name)}`;

export const isOpen = (job: JobRecord): boolean => job.state === "queued" || job.state === "running";
