import { MAX_REQUEST_SECONDS } from "../../api/limits.ts";
import type { FunctionSpec } from "./function-spec.ts";

const MARKET_RECORD = { get: ["markets"], put: ["markets"] };
/** Each stage removes its own files if it finds that its upload has been replaced. */
const MARKET_FILES = { read: ["markets/"], write: ["markets/"], list: ["markets/"], remove: ["markets/"] };

export const MARKET_FUNCTIONS = {
  "top-k": {
    description: "Answers questions from indexes held in memory",
    trigger: { http: true },
    memoryMb: 3008,
    timeoutSeconds: MAX_REQUEST_SECONDS,
    access: { records: { get: ["markets", "market#*"] }, data: { read: ["markets/"] } },
  },
  markets: {
    description: "Lists, uploads and deletes markets, and starts jobs",
    trigger: { http: true },
    memoryMb: 3008,
    timeoutSeconds: MAX_REQUEST_SECONDS,
    runsModel: true,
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
    runsModel: true,
    access: {
      records: MARKET_RECORD,
      data: MARKET_FILES,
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
    timeoutSeconds: 600,
    concurrency: 20,
    runsModel: true,
    access: { records: MARKET_RECORD, data: MARKET_FILES, send: ["builds"] },
  },
  pyramid: {
    description: "Builds a market's index and publishes it",
    trigger: { queue: "builds" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 5,
    access: { records: { ...MARKET_RECORD, get: ["markets", "market#*"] }, data: MARKET_FILES, send: ["uploads"] },
  },
  jobs: {
    description: "Runs drafts, fetches of reviews, exports, briefs and comparisons, a step at a time",
    trigger: { queue: "jobs" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 5,
    requeuesItself: true,
    runsModel: true,
    access: {
      records: {
        get: ["jobs", "markets", "market#*", "watches", "watch#*"],
        list: ["watches", "watch#*"],
        put: ["jobs", "markets", "watch#*"],
      },
      data: {
        read: ["markets/", "watches/", "jobs/"],
        write: ["jobs/", "watches/"],
        list: ["jobs/"],
        remove: ["jobs/"],
      },
      uploads: {
        read: ["drafts/", "uploads/", "markets/"],
        list: ["drafts/", "uploads/", "markets/"],
        write: ["uploads/"],
      },
      send: ["jobs", "job-parts", "uploads"],
      render: true,
    },
  },
  "job-parts": {
    description: "Runs the parts of large exports side by side, apart from the jobs that are quick",
    trigger: { queue: "job-parts" },
    memoryMb: 3008,
    timeoutSeconds: 300,
    concurrency: 16,
    // Each part sends for the next in its lane, so a job's parts bound the chain.
    requeuesItself: true,
    access: {
      records: { get: ["jobs", "markets", "market#*"], put: ["jobs", "markets"] },
      data: { read: ["markets/"], write: ["jobs/"], list: ["jobs/"], remove: ["jobs/"] },
      send: ["jobs", "job-parts"],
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
      send: ["uploads", "jobs", "job-parts"],
    },
  },
} satisfies Record<string, FunctionSpec>;
