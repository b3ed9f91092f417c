import { CompsetError, LimitError } from "../../core/errors.ts";
import { packSnapshot } from "../../core/snapshot.ts";
import type { Consumer, Delivery } from "../consumer.ts";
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
  type PartMessage,
} from "./job-record.ts";
import { sendWork } from "./jobs.ts";
import { CANCELLED } from "./schema.ts";

/** Lambda's own guard against endless chains is off for this function. */
const MAX_STEPS = 500;
/** Left for storing what a step made. */
const RESERVE_MS = 60_000;
/** Parts of one job at once. Each joins the back of the queue when the one before it ends, so jobs take turns. */
const LANES = 8;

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
  /** Throws if the job has been cancelled, which is how a long step is stopped. */
  showProgress(fraction: number): Promise<void>;
}

/** `number` counts the parts from 0. A part leaves what it made in `scratch`, and can run twice, even at once. */
export type JobPart<Input, Carried> = Pick<JobStep<Input, Carried>, "input" | "number" | "scratch"> & {
  carried: Carried;
};

export interface JobKind<Input = never, Carried = never> {
  kind: string;
  /**
   * A CompsetError fails the job with its message. Other errors are retried. With `parts`, the next step waits until
   * that many have run, side by side, in the function job-parts.
   */
  step(
    step: JobStep<Input, Carried>,
    platform: Platform,
  ): Promise<{ result: unknown } | { carry: Carried; parts?: number }>;
  /** Keep each to seconds: other jobs' parts wait behind it, and cancelling does not stop it. */
  part?(part: JobPart<Input, Carried>, platform: Platform): Promise<void>;
}

type AnyJobKind = JobKind<unknown, unknown>;
type Fields = Partial<JobRecord>;

class OvertakenError extends CompsetError {
  readonly status = 409;
  readonly code = "overtaken";
}

const scratchOf = (id: string): string => `${jobFolder(id)}scratch/`;

function kindOf(kinds: readonly AnyJobKind[], job: JobRecord): AnyJobKind {
  const kind = kinds.find((candidate) => candidate.kind === job.kind);
  if (!kind) throw new Error(`No job is called ${job.kind}.`);
  return kind;
}

/** One message's work on a job, which counts only for as long as the job still waits for it. */
class Turn {
  readonly #platform: Platform;
  readonly #id: string;
  readonly #isWanted: (job: JobRecord) => boolean;

  constructor(platform: Platform, id: string, isWanted: (job: JobRecord) => boolean) {
    this.#platform = platform;
    this.#id = id;
    this.#isWanted = isWanted;
  }

  isAwaitedBy(job: JobRecord | undefined): job is JobRecord {
    return job !== undefined && isOpen(job) && this.#isWanted(job);
  }

  update(edit: (job: JobRecord) => Fields): Promise<JobRecord | undefined> {
    const { records, clock } = this.#platform;
    return records.change(jobKey(this.#id), (job) =>
      this.isAwaitedBy(job) ? { ...job, ...edit(job), updatedAt: clock.now() } : UNCHANGED,
    );
  }

  /** Does the work if it is awaited, and records its outcome. Gives the job if it is still open. */
  async take(
    delivery: Delivery,
    work: (job: JobRecord) => Promise<(current: JobRecord) => Fields>,
  ): Promise<JobRecord | undefined> {
    let job = await this.update(() => ({ state: "running" }));
    try {
      if (this.isAwaitedBy(job)) job = await this.update(await work(job));
    } catch (error) {
      const isFinal = error instanceof CompsetError;
      if (isFinal || delivery.isLastAttempt) {
        job = await this.update(() => ({ state: "failed", error: failureOf(error) }));
        if (job?.error && job.error.code !== CANCELLED.code) this.#platform.log.count("JobsFailed");
      }
      if (!isFinal) throw error;
    }
    if (!job || job.state === "failed") await removeFolder(this.#platform.data, jobFolder(this.#id));
    return job && isOpen(job) ? job : undefined;
  }
}

async function runStep(
  kind: AnyJobKind,
  job: JobRecord,
  deadline: number,
  platform: Platform,
  turn: Turn,
): Promise<Fields> {
  if (job.step >= MAX_STEPS) throw new LimitError(`The job did not end within ${MAX_STEPS} steps.`);
  const files = new Map<string, JobFile>(job.files.map((file) => [file.name, file]));
  const outcome = await kind.step(
    {
      input: job.input,
      number: job.step,
      carried: job.carried,
      deadline: deadline - RESERVE_MS,
      scratch: scratchOf(job.id),
      async saveFile({ name, type, bytes }) {
        await platform.data.put(jobFileKey(job.id, name), bytes);
        files.set(name, { name, type, size: bytes.length });
      },
      async showProgress(progress) {
        if (!turn.isAwaitedBy(await turn.update(() => ({ progress }))))
          throw new OvertakenError("The job no longer waits for this step.");
      },
    },
    platform,
  );
  if ("carry" in outcome) {
    const { carry: carried, parts: count } = outcome;
    const parts = count
      ? { count, lanes: Array.from({ length: Math.min(count, LANES) }, (_, lane) => lane) }
      : undefined;
    return { step: job.step + 1, carried, parts, restarts: 0, files: [...files.values()] };
  }
  await platform.data.put(jobResultKey(job.id), packSnapshot(JOB_RESULT, outcome.result));
  return { state: "done", progress: 1, carried: undefined, files: [...files.values()] };
}

export function jobRunner(kinds: readonly AnyJobKind[]): Consumer<JobMessage> {
  return async ({ id, step }, platform, delivery) => {
    const turn = new Turn(platform, id, (job) => job.step === step && !job.parts);
    const job = await turn.take(delivery, async (seen) => {
      const fields = await runStep(kindOf(kinds, seen), seen, delivery.deadline, platform, turn);
      return () => fields;
    });
    if (job?.step === step + 1) await sendWork(platform, job);
  };
}

const nextInLane = ({ parts }: JobRecord, part: number): number | undefined => parts?.lanes[part % parts.lanes.length];

function withPartDone(job: JobRecord, part: number): Fields {
  const { count, lanes: before } = job.parts as NonNullable<JobRecord["parts"]>;
  const lanes = before.map((next) => (next === part ? next + before.length : next));
  const done = lanes.reduce((sum, next) => sum + Math.floor(next / lanes.length), 0);
  // The step that follows is given one part's share.
  return { parts: done < count ? { count, lanes } : undefined, progress: done / (count + 1), restarts: 0 };
}

export function partRunner(kinds: readonly AnyJobKind[]): Consumer<PartMessage> {
  return async ({ id, step, part }, platform, delivery) => {
    const turn = new Turn(platform, id, (job) => job.step === step && nextInLane(job, part) === part);
    const job = await turn.take(delivery, async (seen) => {
      const { input, carried } = seen;
      await kindOf(kinds, seen).part?.({ input, carried, number: part, scratch: scratchOf(id) }, platform);
      return (current) => withPartDone(current, part);
    });
    if (job?.step !== step) return;
    if (!job.parts) return sendWork(platform, job);
    const next = part + job.parts.lanes.length;
    if (next < job.parts.count && nextInLane(job, part) === next) {
      await platform.queues.send("job-parts", [{ id, step, part: next } satisfies PartMessage]);
    }
  };
}
