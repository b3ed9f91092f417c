import { CompsetError, LimitError } from "../../core/errors.ts";
import { packSnapshot } from "../../core/snapshot.ts";
import type { Consumer } from "../consumer.ts";
import { failureOf } from "../failure.ts";
import { type Platform, removeFolder } from "../platform.ts";
import { UNCHANGED } from "../records.ts";
import {
  isOpen,
  JOB_RESULT,
  type JobFile,
  type JobMessage,
  type JobRecord,
  jobFileKey,
  jobFolder,
  jobKey,
  jobResultKey,
} from "./job-record.ts";

/** Lambda's own guard against endless chains is off for this function. */
const MAX_STEPS = 500;
/** Left for storing what a step made. */
const RESERVE_MS = 60_000;

export interface JobStep<Input, Carried> {
  input: Input;
  /** From 0. A step can run twice, even at once. */
  number: number;
  /** What the step before returned as `carry`. Keep it small: large state belongs in `scratch`. */
  carried?: Carried;
  /** When the step should have returned, by the platform's clock. */
  deadline: number;
  /** A folder of the data bucket for the job's own use, deleted with it. */
  scratch: string;
  /** Stores a download. Downloads keep the order in which they were first saved. */
  saveFile(file: { name: string; type: string; bytes: Uint8Array }): Promise<void>;
  showProgress(fraction: number): Promise<void>;
}

export interface JobKind<Input = never, Carried = never> {
  kind: string;
  /** A CompsetError fails the job with its message. Other errors are retried. */
  step(step: JobStep<Input, Carried>, platform: Platform): Promise<{ result: unknown } | { carry: Carried }>;
}

type AnyJobKind = JobKind<unknown, unknown>;
type Update = (fields: Partial<JobRecord>) => Promise<JobRecord | undefined>;

async function runStep(kind: AnyJobKind, job: JobRecord, deadline: number, platform: Platform, update: Update) {
  if (job.step >= MAX_STEPS) throw new LimitError(`The job did not end within ${MAX_STEPS} steps.`);
  const files = new Map<string, JobFile>(job.files.map((file) => [file.name, file]));
  const outcome = await kind.step(
    {
      input: job.input,
      number: job.step,
      carried: job.carried,
      deadline: deadline - RESERVE_MS,
      scratch: `${jobFolder(job.id)}scratch/`,
      async saveFile({ name, type, bytes }) {
        await platform.data.put(jobFileKey(job.id, name), bytes);
        files.set(name, { name, type, size: bytes.length });
      },
      async showProgress(progress) {
        await update({ progress });
      },
    },
    platform,
  );
  if ("carry" in outcome) {
    return update({ step: job.step + 1, carried: outcome.carry, restarts: 0, files: [...files.values()] });
  }
  await platform.data.put(jobResultKey(job.id), packSnapshot(JOB_RESULT, outcome.result));
  return update({ state: "done", progress: 1, carried: undefined, files: [...files.values()] });
}

export function jobRunner(kinds: readonly AnyJobKind[]): Consumer<JobMessage> {
  return async ({ id, step }, platform, delivery) => {
    const update: Update = (fields) =>
      platform.records.change(jobKey(id), (job) =>
        job && isOpen(job) && job.step === step ? { ...job, ...fields, updatedAt: platform.clock.now() } : UNCHANGED,
      );

    let job = await update({ state: "running" });
    if (job && isOpen(job) && job.step === step) {
      const { kind: name } = job;
      try {
        const kind = kinds.find((candidate) => candidate.kind === name);
        if (!kind) throw new Error(`No job is called ${name}.`);
        job = await runStep(kind, job, delivery.deadline, platform, update);
      } catch (error) {
        if (error instanceof CompsetError || delivery.isLastAttempt) {
          job = await update({ state: "failed", error: failureOf(error) });
          if (job?.state === "failed") platform.log.count("JobsFailed");
        }
        if (!(error instanceof CompsetError)) throw error;
      }
    }
    if (!job) {
      await removeFolder(platform.data, jobFolder(id));
    } else if (job.state === "running" && job.step === step + 1) {
      await platform.queues.send("jobs", [{ id, step: job.step } satisfies JobMessage]);
    }
  };
}
