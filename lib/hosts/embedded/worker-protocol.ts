import type { Log, Queues } from "../../platform/platform.ts";
import type { FunctionName } from "../topology/functions.ts";
import type { LocalSetup } from "./local-platform.ts";

export type ToWorker =
  | { type: "invoke"; setup: LocalSetup; name: FunctionName; event: unknown }
  | { type: "answer"; call: number; error?: string };

export type FromWorker =
  | { type: "send"; call: number; args: Parameters<Queues["send"]> }
  | { type: "retryIn"; call: number; args: Parameters<Queues["retryIn"]> }
  | { type: "write"; args: Parameters<Log["write"]> }
  | { type: "count"; args: Parameters<Log["count"]> }
  | { type: "done"; result?: unknown; error?: string; peakMemoryMb: number };
