import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { ConflictError, InputError, LimitError } from "../../core/errors.ts";
import { closeRanking } from "../../markets/engine/answers/ranking.ts";
import { openServed } from "../../markets/service/served.ts";
import { newId } from "../../platform/ids.ts";
import { intervalMs } from "../../platform/interval.ts";
import type { Platform } from "../../platform/platform.ts";
import { type AlertTarget, createWebhookSecret } from "../alerts/index.ts";
import { destinationOf } from "../alerts/targets.ts";
import { followedItems, noSuchItems } from "./following/follow.ts";
import { WATCH_LIMITS } from "./limits.ts";
import { noSuchWatch, readWatch, type WatchRecord, watchKey } from "./records.ts";
import type { NewTarget, newWatchBody, ShownTarget, watchEditBody } from "./schemas.ts";
import { emailObstacle } from "./sending/send-alert.ts";
import type { Follow } from "./settings.ts";

export interface SavedWatch {
  watch: WatchRecord;
  /** By target: what only the reply to this request tells. */
  once: Map<string, Pick<ShownTarget, "secret" | "warning">>;
}

export function revisionOf({ id, settings, targets }: WatchRecord): string {
  // A setting that 0.2.0 lacked counts only once it is set, so that an upgrade keeps each watch's revision.
  const set = { ...settings, alsoReport: settings.alsoReport.length > 0 ? settings.alsoReport : undefined };
  return hash("sha256", JSON.stringify([id, set, targets.map((target) => target.id)])).slice(0, 16);
}

type Listed = { id: string; target?: AlertTarget };

function prepareTargets({ random }: Platform, given: NewTarget[], once: SavedWatch["once"]): Listed[] {
  return given.map((target) => {
    if (target.type === "saved") return { id: target.id };
    const id = random.hex(4);
    if (target.type !== "webhook") return { id, target };
    const secret = target.secret ?? createWebhookSecret();
    if (!target.secret) once.set(id, { secret });
    return { id, target: { ...target, secret } };
  });
}

/** A target that is given again replaces the earlier one, and so is not alerted twice. */
function resolveTargets(listed: Listed[], saved: WatchRecord["targets"]): WatchRecord["targets"] {
  const byAddress = new Map<string, WatchRecord["targets"][number]>();
  for (const { id, target = saved.find((kept) => kept.id === id)?.target } of listed) {
    if (!target)
      throw new InputError("A target that the request keeps is not one of the watch's. Read the watch again.");
    byAddress.set(destinationOf(target), { id, target });
  }
  return [...byAddress.values()];
}

async function invite(platform: Platform, listed: Listed[], once: SavedWatch["once"]): Promise<void> {
  for (const { id, target } of listed) {
    const warning = target?.type === "email" && (await emailObstacle(platform, target.address));
    if (warning) once.set(id, { warning });
  }
}

/** With its ranking settled, so that a later upload cannot change it unasked. */
async function checkedFollow(platform: Platform, given: Follow): Promise<Follow> {
  const { market } = await openServed(platform, given.market);
  const follow = { ...given, by: given.by ?? closeRanking(market) };
  const { missing } = followedItems(market, follow);
  if (missing.length > 0) throw noSuchItems(follow, missing);
  return follow;
}

function checked(watch: WatchRecord): WatchRecord {
  const { mine, rivals, follow } = watch.settings;
  if (rivals.length === 0 && !follow) throw new InputError("A watch needs a rival's site, or an item to follow.");
  if (watch.settings.brief && !follow)
    throw new InputError("A brief is about what the watch follows. Follow an item, or turn the brief off.");
  if (mine && rivals.includes(mine)) throw new InputError(`${mine} is given both as our own site and as a rival.`);
  if (Buffer.byteLength(JSON.stringify(watch.settings)) > WATCH_LIMITS.settingsBytes) {
    throw new LimitError(`A watch's settings may hold ${WATCH_LIMITS.settingsBytes / 1000} KB.`);
  }
  return { ...watch, settings: { ...watch.settings, rivals: [...new Set(rivals)] } };
}

export async function createWatch(
  platform: Platform,
  { name, alerts, ...settings }: z.output<typeof newWatchBody>,
): Promise<SavedWatch> {
  const now = platform.clock.now();
  const once: SavedWatch["once"] = new Map();
  const listed = prepareTargets(platform, alerts, once);
  const start = { name, id: newId(platform), createdAt: now, nextRunAt: now, runs: 0, baselines: [] };
  const watch = checked({ ...start, settings, targets: resolveTargets(listed, []) });
  if (settings.follow) watch.settings.follow = await checkedFollow(platform, settings.follow);
  await platform.records.change(watchKey(name), (current) => {
    if (current && current.id !== watch.id) {
      throw new ConflictError(`There is a watch called "${name}" already. Edit it, or choose another name.`);
    }
    return current ?? watch;
  });
  await invite(platform, listed, once);
  return { watch, once };
}

export async function editWatch(
  platform: Platform,
  name: string,
  { alerts, revision, ...edits }: z.output<typeof watchEditBody>,
): Promise<SavedWatch> {
  const once: SavedWatch["once"] = new Map();
  const listed = prepareTargets(platform, alerts ?? [], once);
  // What is followed already stays, even if its market or items have gone since.
  const { follow } = (await readWatch(platform, name)).settings;
  const subjectOf = (given?: Follow | null) => [given?.market, given?.items, given?.narrowing, given?.by];
  if (edits.follow && edits.follow.market === follow?.market) edits.follow.by ??= follow.by;
  if (edits.follow && !isDeepStrictEqual(subjectOf(edits.follow), subjectOf(follow))) {
    edits.follow = await checkedFollow(platform, edits.follow);
  }
  const watch = await platform.records.change(watchKey(name), (current) => {
    if (!current) throw noSuchWatch(name);
    if (revision !== undefined && revision !== revisionOf(current)) {
      throw new ConflictError(`The watch "${name}" has been changed since it was read, so nothing was saved.`);
    }
    const settings = { ...current.settings, ...edits };
    const targets = alerts ? resolveTargets(listed, current.targets) : current.targets;
    let { nextRunAt } = current;
    if (settings.every !== current.settings.every || settings.paused !== current.settings.paused) {
      // The new interval counts from the last run. Time spent paused does not make the watch overdue.
      const shift =
        current.runs > 0 || current.run ? intervalMs(settings.every) - intervalMs(current.settings.every) : 0;
      nextRunAt = Math.max(nextRunAt + shift, platform.clock.now());
    }
    return checked({ ...current, settings, targets, nextRunAt });
  });
  await invite(platform, listed, once);
  return { watch: watch as WatchRecord, once };
}
