import { MAX_REQUEST_SECONDS } from "../../api/limits.ts";
import type { FunctionSpec } from "./function-spec.ts";

const FILES = ["watches/"];
const OWN_FILES = { read: FILES, write: FILES, list: FILES, remove: FILES };
const FILES_TO_DELETE = ["watches/", "jobs/"];

export const WATCH_FUNCTIONS = {
  watches: {
    description: "Saves and deletes watches, starts runs, and serves their reports",
    trigger: { http: true },
    memoryMb: 3008,
    timeoutSeconds: MAX_REQUEST_SECONDS,
    access: {
      records: {
        get: ["watches", "watch#*", "deleted-watches", "alerts", "jobs", "markets", "market#*"],
        list: ["watches", "watch#*", "alerts", "jobs"],
        put: ["watches", "watch#*", "deleted-watches", "jobs"],
        remove: ["watches", "watch#*", "alerts", "jobs"],
      },
      data: { read: ["watches/", "markets/"], list: FILES_TO_DELETE, remove: FILES_TO_DELETE },
      send: ["runs", "crawls", "jobs"],
      email: ["invite", "send"],
    },
  },
  scheduler: {
    description: "Starts the watches and the sources of reviews that are due, and restarts stalled runs and alerts",
    trigger: { everyMinutes: 1 },
    memoryMb: 512,
    timeoutSeconds: 55,
    access: {
      records: {
        get: ["watches", "watch#*", "deleted-watches", "alerts", "jobs", "markets"],
        list: ["watches", "watch#*", "deleted-watches", "alerts", "jobs", "markets"],
        put: ["watches", "watch#*", "alerts", "jobs", "markets"],
        remove: ["watches", "watch#*", "deleted-watches", "alerts", "jobs"],
      },
      data: { list: FILES_TO_DELETE, remove: FILES_TO_DELETE },
      send: ["runs", "crawls", "alerts", "jobs"],
      email: ["forget"],
    },
  },
  crawl: {
    description: "Crawls one site for a while, and at its end finds what changed",
    trigger: { queue: "crawls" },
    memoryMb: 1769,
    timeoutSeconds: 900,
    concurrency: 20,
    requeuesItself: true,
    access: {
      records: { get: ["watches"], list: ["watches"], put: ["watches"] },
      data: OWN_FILES,
      send: ["crawls", "runs"],
      render: true,
    },
  },
  render: {
    description: "Shows one page in Chromium, with no rights to data or secrets",
    trigger: { called: true },
    memoryMb: 2048,
    timeoutSeconds: 300,
    runsBrowser: true,
    access: {},
  },
  report: {
    description: "Picks a run's sites, and after the crawls compares them and publishes the report",
    trigger: { queue: "runs" },
    memoryMb: 3008,
    timeoutSeconds: 900,
    concurrency: 5,
    // Each call compares at least one site, so a run's sites bound the chain.
    requeuesItself: true,
    access: {
      records: {
        get: ["watches", "watch#*", "alerts", "markets", "market#*"],
        list: ["watch#*"],
        put: ["watches", "watch#*", "alerts"],
        remove: ["watch#*"],
      },
      data: { ...OWN_FILES, read: ["watches/", "markets/"] },
      send: ["runs", "crawls", "alerts"],
    },
  },
  alert: {
    description: "Delivers one alert, digest or brief to one target",
    trigger: { queue: "alerts" },
    // A brief opens its market's index.
    memoryMb: 3008,
    timeoutSeconds: 120,
    concurrency: 5,
    access: {
      records: {
        get: ["watches", "watch#*", "alerts", "markets", "market#*"],
        list: ["watch#*"],
        put: ["watch#*", "alerts"],
        remove: ["alerts"],
      },
      data: { read: ["watches/", "markets/"] },
      send: ["alerts"],
      email: ["invite", "send"],
    },
  },
} satisfies Record<string, FunctionSpec>;
