import type { FunctionSpec, QueueSpec } from "../platform/topology.ts";

export const WATCH_QUEUES = {} satisfies Record<string, QueueSpec>;

export const WATCH_FUNCTIONS = {} satisfies Record<string, FunctionSpec>;
