import { NotFoundError } from "../../core/errors.ts";
import type { Failure } from "../../platform/failure.ts";
import { failureOf, type IfUnreadable } from "../../platform/failure.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";
import type { Partition, RecordKey } from "../../platform/records.ts";
import type { AlertTarget } from "../alerts/targets.ts";
import type { Streak } from "../pages/crawl.ts";
import type { Known, SiteState } from "../pages/report.ts";
import type { AlertDelivery, Run, SiteStatus } from "./reports/report.ts";
import { type AlertRules, DEFAULT_SETTINGS, NEWS_KINDS, type WatchSettings } from "./settings.ts";

/*
 * A watch's record holds its baselines and its run under way, so that each step is one conditional write:
 *
 *   planning ─▶ crawling ─▶ comparing ─▶ closing ─▶ (no run; the history has it)
 *      └───────────┴────────────┴── failed ──┘
 *
 * The write that leaves `comparing` moves the baselines and publishes the report at once. Until then a run has only
 * made files that nothing else reads, so if it fails, the next run finds the same changes.
 */

/** `id` tells a watch from an earlier one of the same name, whose work may still be in a queue. */
export interface WatchRef {
  name: string;
  id: string;
}

/** What is known of one site. `crawl`, `prices`, `matches` and `pictures` are keys of files. */
export interface Baseline {
  url: string;
  isMine?: boolean;
  /** That of the followed item, or what the site calls itself. */
  name?: string;
  state: SiteState;
  /** The last run that had the site. */
  run: number;
  crawledAt: number;
  /** When most of it could last be read. */
  readAt?: number;
  /** While most of it cannot. */
  outage?: Streak;
  crawl?: string;
  prices?: string;
  matches?: string;
  pictures?: string;
  /** A digest of the settings that decided which pages `crawl` could reach. */
  coverage?: string;
}

export interface PlannedSite {
  url: string;
  isMine: boolean;
  onlyBelow: boolean;
  item?: SiteStatus["item"];
}

export interface Claimable {
  /** The message that does the work. Its redelivery carries on, and other messages keep off. */
  claimedBy?: string;
}

export interface SiteOutcome extends Pick<SiteStatus, "state" | "reasons" | "pages" | "compared"> {
  baseline: Baseline;
  /** Some pages were read, but most of the watched ones gave no usable answer. */
  isMostlyUnread?: boolean;
  /** The key of a file. A crawl that was given up has none. */
  changes?: string;
}

export interface SiteTask extends PlannedSite, Claimable {
  step: number;
  checkpoint?: string;
  progress?: { pages: number; queued: number };
  outcome?: SiteOutcome;
}

export interface ActiveRun extends Claimable {
  id: number;
  trigger: Run["trigger"];
  startedAt: number;
  /** As they were at the start. An edit applies from the next run. */
  settings: WatchSettings;
  stage: "planning" | "crawling" | "comparing" | "closing";
  /** Counts the moves of the run as a whole; each site counts its own. */
  step: number;
  movedAt: number;
  /** By the scheduler, since the last move. */
  restarts: number;
  sites: SiteTask[];
  /** The keys of files: what following found, and the sites' reports so far. */
  followed?: string;
  compared?: string;
  /** In the stage `closing`. */
  result?: RunRecord;
}

export interface WatchRecord extends WatchRef {
  createdAt: number;
  settings: WatchSettings;
  /** Apart from the settings, which are shown. */
  targets: { id: string; target: AlertTarget }[];
  nextRunAt: number;
  /** How many runs have ended. */
  runs: number;
  /** The newest that has a report. */
  reported?: number;
  baselines: Baseline[];
  /** The key of the file that holds the followed items' rivals as last reported. */
  followed?: string;
  run?: ActiveRun;
  /** Never stored: marks what stands in for a record that cannot be read. */
  unreadable?: Failure;
}

export interface RunRecord extends Partial<AlertRules> {
  run: Run;
  report?: { folder: string; pages: number };
  alertOn: AlertRules["alertOn"];
  /** Never stored: marks a stand-in. */
  isUnreadable?: boolean;
}

/** An alert that has yet to be delivered or given up. It exists so that the scheduler can find it. */
export interface OwedAlert extends Claimable {
  watch: WatchRef;
  run: number;
  target: string;
  /** From 1. */
  attempt: number;
  dueAt: number;
  /** For a digest, of which `run` is the first: its sending time, and all of its runs. */
  digest?: { at: number; runs: number[] };
  /** For a brief, which has no run: its sending time. */
  briefAt?: number;
}

/** Longer than the alert function may run. */
export const ATTEMPT_MS = 3 * 60_000;

export interface DeletedWatch extends WatchRef {
  deletedAt: number;
}

const withDefaults = <Holder extends { settings: WatchSettings }>(holder: Holder): Holder => ({
  ...holder,
  settings: { ...DEFAULT_SETTINGS, ...holder.settings },
});

const STORED: Partition<WatchRecord> = {
  partition: "watches",
  format: 1,
  upgrade: (watch) => ({ ...withDefaults(watch), run: watch.run && withDefaults(watch.run) }),
};

/** A record that cannot be read is listed as a paused watch, and so harms no other. */
export const WATCHES: Partition<WatchRecord> & IfUnreadable<WatchRecord> = {
  ...STORED,
  ifUnreadable(name, error) {
    const settings = { ...DEFAULT_SETTINGS, paused: true };
    const empty = { id: "", createdAt: 0, nextRunAt: 0, runs: 0, targets: [], baselines: [] };
    return { ...empty, name, settings, unreadable: failureOf(error) };
  },
};
export const DELETED_WATCHES: Partition<DeletedWatch> = { partition: "deleted-watches", format: 1 };
export const OWED_ALERTS: Partition<OwedAlert> = { partition: "alerts", format: 1 };

export const watchKey = (name: string): RecordKey<WatchRecord> => ({ ...STORED, id: name });
/** For deletion, which alone may touch a record that cannot be read. */
export const anyWatchKey = (name: string): RecordKey<WatchRecord> => ({ ...WATCHES, id: name });
export const deletedKey = ({ id }: WatchRef): RecordKey<DeletedWatch> => ({ ...DELETED_WATCHES, id });

export function owedKey({ watch, run, digest, briefAt, target }: OwedAlert): RecordKey<OwedAlert> {
  const subject = (digest && `digest-${digest.at}`) || (briefAt && `brief-${briefAt}`) || run;
  return { ...OWED_ALERTS, id: `${watch.id}/${subject}/${target}` };
}

export const history = ({ id }: WatchRef): Partition<RunRecord> => ({
  partition: `watch#${id}#runs`,
  format: 1,
  upgrade({ run, ...record }) {
    const counts = Object.fromEntries(NEWS_KINDS.map((kind) => [kind, run.counts[kind] ?? 0])) as Run["counts"];
    return { ...record, run: { ...run, counts } };
  },
});

export function runKey(watch: WatchRef, run: number): RecordKey<RunRecord> {
  return { ...history(watch), id: String(run).padStart(9, "0") };
}

export const knownKey = ({ id }: WatchRef): RecordKey<Known> => ({ partition: `watch#${id}`, id: "known", format: 1 });

export const lastBriefKey = ({ id }: WatchRef): RecordKey<{ at: string; alerts: AlertDelivery[] }> => ({
  partition: `watch#${id}`,
  id: "last-brief",
  format: 1,
});

export const refOf = ({ name, id }: WatchRef): WatchRef => ({ name, id });

export const noSuchWatch = (name: string): NotFoundError => new NotFoundError(`There is no watch called "${name}".`);

export async function listReadable<Value>({ records }: ReadingPlatform, partition: Partition<Value>): Promise<Value[]> {
  const lenient = { ...partition, ifUnreadable: () => undefined };
  const listed = await records.list<Value | undefined>(lenient);
  return listed.filter((value) => value !== undefined);
}

export async function readWatch({ records }: ReadingPlatform, name: string): Promise<WatchRecord> {
  const watch = await records.get(watchKey(name));
  if (!watch) throw noSuchWatch(name);
  return watch;
}

/** That very watch, unless it has been deleted. */
export async function findWatch({ records }: ReadingPlatform, ref: WatchRef): Promise<WatchRecord | undefined> {
  const watch = await records.get(watchKey(ref.name));
  return watch?.id === ref.id ? watch : undefined;
}
