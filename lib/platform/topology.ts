import { WATCH_FUNCTIONS, WATCH_QUEUES } from "../watches/topology.ts";

/*
 * Functions, queues, schedules, retries and access, declared once. The CDK stack and the embedded runtime are both
 * built from this, and the embedded runtime refuses what a function's role on AWS would refuse.
 */

/** Folders of a bucket, each ending in a slash. */
export interface BucketAccess {
  read?: string[];
  list?: string[];
  write?: string[];
  remove?: string[];
  arriving?: string[];
}

/** Partitions of the table. A final `*` stands for any ending. */
export interface TableAccess {
  get?: string[];
  list?: string[];
  put?: string[];
  remove?: string[];
}

export interface Access {
  records?: TableAccess;
  data?: BucketAccess;
  uploads?: BucketAccess;
  send?: string[];
  email?: ("invite" | "send")[];
}

export interface FunctionSpec {
  description: string;
  /** Routes are declared with their schemas, in lib/api/routes.ts. */
  trigger: { http: true } | { queue: string } | { everyMinutes: number };
  memoryMb: number;
  timeoutSeconds: number;
  /** The most calls at once, for a queue's consumer. SQS allows no fewer than 2. */
  concurrency?: number;
  /** Lambda stops a chain of about 16 calls. Such a function is let off, and holds a limit of its own. */
  requeuesItself?: boolean;
  access: Access;
}

export interface QueueSpec {
  /** Deliveries before a message goes to the dead-letter queue. */
  attempts: number;
}

export const QUEUES = {
  uploads: { attempts: 5 },
  parts: { attempts: 5 },
  builds: { attempts: 5 },
  jobs: { attempts: 5 },
  ...WATCH_QUEUES,
} satisfies Record<string, QueueSpec>;

export type QueueName = keyof typeof QUEUES;

/** A new file in these folders of the uploads bucket sends an event to this queue. */
export const UPLOAD_EVENTS = { prefixes: ["markets/", "uploads/"], queue: "uploads" } as const;

const MARKET_RECORD = { get: ["markets"], put: ["markets"] };
/** Each stage removes its own files if it finds that its upload has been replaced. */
const OWN_FILES = { write: ["markets/"], list: ["markets/"], remove: ["markets/"] };
const MARKET_FILES = { ...OWN_FILES, read: ["markets/"] };

const CORE_FUNCTIONS = {
  "top-k": {
    description: "Answers questions from indexes held in memory",
    trigger: { http: true },
    memoryMb: 3008,
    timeoutSeconds: 29,
    access: { records: { get: ["markets", "market#*"] }, data: { read: ["markets/"] } },
  },
  markets: {
    description: "Lists, uploads and deletes markets, and starts jobs",
    trigger: { http: true },
    memoryMb: 3008,
    timeoutSeconds: 29,
    access: {
      records: {
        get: ["markets", "market#*", "jobs"],
        list: ["markets", "market#*", "jobs"],
        put: ["markets", "market#*", "jobs"],
        remove: ["market#*", "jobs"],
      },
      data: { read: ["markets/", "jobs/"], list: ["markets/", "jobs/"], remove: ["markets/", "jobs/"] },
      uploads: { list: ["markets/", "uploads/"], write: ["uploads/", "drafts/"], remove: ["markets/", "uploads/"] },
      send: ["jobs"],
    },
  },
  ingest: {
    description: "Waits for an upload to be whole, reads it, and fans its reviews out",
    trigger: { queue: "uploads" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 10,
    access: {
      records: MARKET_RECORD,
      data: OWN_FILES,
      uploads: {
        read: ["markets/", "uploads/"],
        list: ["markets/", "uploads/"],
        arriving: ["markets/"],
        remove: ["uploads/"],
      },
      send: ["uploads", "parts", "builds"],
    },
  },
  mine: {
    description: "Mines one part of a market's reviews",
    trigger: { queue: "parts" },
    memoryMb: 1769,
    timeoutSeconds: 120,
    concurrency: 20,
    access: { records: MARKET_RECORD, data: MARKET_FILES, send: ["builds"] },
  },
  pyramid: {
    description: "Builds a market's index and publishes it",
    trigger: { queue: "builds" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 5,
    access: { records: MARKET_RECORD, data: MARKET_FILES },
  },
  jobs: {
    description: "Runs drafts, exports and comparisons, a step at a time",
    trigger: { queue: "jobs" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 5,
    requeuesItself: true,
    access: {
      records: {
        get: ["jobs", "markets", "market#*", "watches", "watch#*"],
        put: ["jobs", "markets"],
      },
      data: { read: ["markets/", "watches/", "jobs/"], write: ["jobs/"], list: ["jobs/"], remove: ["jobs/"] },
      uploads: { read: ["drafts/"], list: ["drafts/"] },
      send: ["jobs"],
    },
  },
  housekeeper: {
    description: "Restarts stalled work, and removes what nothing uses any more",
    trigger: { everyMinutes: 1 },
    memoryMb: 512,
    timeoutSeconds: 55,
    access: {
      records: {
        get: ["markets", "jobs"],
        list: ["markets", "market#*", "jobs"],
        put: ["markets", "jobs"],
        remove: ["markets", "market#*", "jobs"],
      },
      data: { list: ["markets/", "jobs/"], remove: ["markets/", "jobs/"] },
      uploads: { list: ["markets/", "uploads/", "drafts/"], remove: ["uploads/", "drafts/"] },
      send: ["uploads", "jobs"],
    },
  },
} satisfies Record<string, FunctionSpec>;

export type FunctionName = keyof typeof CORE_FUNCTIONS | keyof typeof WATCH_FUNCTIONS;

/** Each is the `handler` of the file of its name in functions/. */
export const FUNCTIONS: Record<FunctionName, FunctionSpec> = { ...CORE_FUNCTIONS, ...WATCH_FUNCTIONS };

export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];
export const QUEUE_NAMES = Object.keys(QUEUES) as QueueName[];

export function consumerOf(queue: QueueName): FunctionName {
  const consumer = FUNCTION_NAMES.find((name) => {
    const { trigger } = FUNCTIONS[name];
    return "queue" in trigger && trigger.queue === queue;
  });
  if (!consumer) throw new Error(`No function reads the queue ${queue}.`);
  return consumer;
}

/** What AWS enforces, and so the embedded runtime too. */
export const AWS_LIMITS = { payloadBytes: 6 * 2 ** 20, messageBytes: 2 ** 20, delaySeconds: 900, hops: 16 };
