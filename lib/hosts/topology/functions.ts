import { MAX_REQUEST_SECONDS } from "../../api/limits.ts";
import type { QueueName } from "../../platform/queues.ts";
import type { FunctionSpec } from "./function-spec.ts";
import { MARKET_FUNCTIONS } from "./market-functions.ts";
import { WATCH_FUNCTIONS } from "./watch-functions.ts";

/*
 * Functions, their triggers and their access, declared once. The CDK stack and the embedded runtime are both
 * built from this, and the embedded runtime refuses what a function's role on AWS would refuse.
 */

/** A new file in these folders of the uploads bucket sends an event to this queue. */
export const UPLOAD_EVENTS = { prefixes: ["markets/", "uploads/"], queue: "uploads" } as const;

const mcp: FunctionSpec = {
  description: "Answers assistants about markets and watches, and may only read",
  trigger: { http: true },
  memoryMb: 3008,
  timeoutSeconds: MAX_REQUEST_SECONDS,
  runsModel: true,
  access: {
    records: { get: ["markets", "market#*", "watches", "watch#*"], list: ["markets", "watches", "watch#*"] },
    data: { read: ["markets/", "watches/"] },
  },
};

export type FunctionName = keyof typeof MARKET_FUNCTIONS | keyof typeof WATCH_FUNCTIONS | "mcp";

/** Each is the `handler` of the file of its name in functions/. */
export const FUNCTIONS: Record<FunctionName, FunctionSpec> = { ...MARKET_FUNCTIONS, ...WATCH_FUNCTIONS, mcp };

export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];

export function consumerOf(queue: QueueName): FunctionName {
  const consumer = FUNCTION_NAMES.find((name) => {
    const { trigger } = FUNCTIONS[name];
    return "queue" in trigger && trigger.queue === queue;
  });
  if (!consumer) throw new Error(`No function reads the queue ${queue}.`);
  return consumer;
}
