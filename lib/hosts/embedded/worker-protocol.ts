import type { Log, Queues, Role } from "../../platform/platform.ts";
import type { FunctionName } from "../topology/functions.ts";
import type { LocalSetup } from "./local-platform.ts";

export interface WorkerSetup extends LocalSetup {
  /** For a worker that answers requests. */
  tokens?: { role: Role; token: string }[];
}

export interface Done {
  type: "done";
  result?: unknown;
  error?: string;
  peakMemoryMb: number;
}

export type ToWorker =
  | { type: "join"; setup: WorkerSetup; warm: FunctionName[] }
  | { type: "invoke"; name: FunctionName; event: unknown }
  | { type: "answer"; call: number; error?: string };

export type FromWorker =
  | { type: "send"; call: number; args: Parameters<Queues["send"]> }
  | { type: "retryIn"; call: number; args: Parameters<Queues["retryIn"]> }
  | { type: "write"; args: Parameters<Log["write"]> }
  | { type: "count"; args: Parameters<Log["count"]> }
  | { type: "ready" }
  | Done;
