import { randomBytes } from "node:crypto";
import type { Email } from "./email/email.ts";
import type { Network } from "./network/network.ts";
import type { QueueName } from "./queues.ts";
import type { Records } from "./records.ts";
import type { Settings } from "./settings.ts";

/** All that a handler may touch. AWS and the embedded runtime each supply one. */
export interface Platform extends ReadingPlatform {
  /** Users' files, as they were uploaded. */
  uploads: BlobStore;
  links: Links;
  queues: Queues;
  network: Network;
  email: Email;
  render: CallFunction;
}

/**
 * Calls another function with JSON, and waits for its reply. That is `null` if it ran out of time or memory, and
 * `{ failure }` if it failed in another way.
 */
export type CallFunction = (event: object) => Promise<unknown>;

/** All that the function which runs strangers' code is given. */
export type BarePlatform = Pick<Platform, "network" | "clock" | "log">;

/** The part that answers need, which keeps the top-k function's bundle small. */
export interface ReadingPlatform {
  records: Records;
  /** What Compset made: indexes, crawls, reports and job results. */
  data: BlobStore;
  tokens: Tokens;
  settings: Settings;
  clock: Clock;
  random: Random;
  log: Log;
}

export interface BlobInfo {
  key: string;
  size: number;
  /** Changes whenever the content does. */
  version: string;
  modifiedAt: number;
}

export interface BlobStore {
  get(key: string): Promise<Uint8Array | undefined>;
  /** Streams that very version, or throws BlobChangedError. */
  stream(key: string, version: string): AsyncIterable<Uint8Array>;
  /** Readers see the old content or the new, whole. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** All that lies in a folder, at any depth, in order of key. The prefix ends in a slash. */
  list(prefix: string): Promise<BlobInfo[]>;
  /** Uploads into a folder that have begun and not yet ended. */
  arriving(prefix: string): Promise<{ key: string; startedAt: number }[]>;
  remove(keys: readonly string[]): Promise<void>;
}

export class BlobChangedError extends Error {
  override readonly name = "BlobChangedError";
}

export async function removeFolder(store: BlobStore, prefix: string): Promise<void> {
  await store.remove((await store.list(prefix)).map((blob) => blob.key));
}

export const LINK_SECONDS = 3600;

/** Presigned addresses, by which files bypass the API's payload limit. */
export interface Links {
  upload(key: string, size: number): Promise<string>;
  download(key: string, file: { name: string; type: string }): Promise<string>;
}

export interface Queues {
  /** Each message arrives at least once, in any order, and no sooner than the delay (at most 900 s). */
  send(queue: QueueName, messages: readonly unknown[], options?: { delaySeconds?: number }): Promise<void>;
  /** Brings a failed message back sooner than its visibility time-out would. */
  retryIn(queue: QueueName, receipt: string, seconds: number): Promise<void>;
}

export type Role = "admin" | "read";

export interface Tokens {
  current(): Promise<{ role: Role; token: string }[]>;
}

export interface Clock {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
};

export interface Random {
  hex(bytes: number): string;
}

export const systemRandom: Random = { hex: (bytes) => randomBytes(bytes).toString("hex") };

export const METRICS_NAMESPACE = "Compset";

export type Metric =
  | "BuildsFailed"
  | "BuildsPublished"
  | "JobsFailed"
  | "WatchRuns"
  | "WatchRunsFailed"
  | "WatchesOverdue"
  | "AlertsDelivered"
  | "AlertsFailed";

export interface Log {
  write(level: "info" | "warn" | "error", message: string, fields?: Record<string, unknown>): void;
  count(metric: Metric, value?: number): void;
}
