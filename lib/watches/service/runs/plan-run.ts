import { CompsetError } from "../../../core/errors.ts";
import type { Platform } from "../../../platform/platform.ts";
import { freshFolder, readOrStartAfresh } from "../files.ts";
import { FOLLOWED_FILE, type Followed, followRivals } from "../following/follow.ts";
import { WATCH_LIMITS } from "../limits.ts";
import type { ActiveRun, PlannedSite } from "../records.ts";
import type { Follow, WatchSettings } from "../settings.ts";
import { hostOf, type RunningWatch } from "./run-state.ts";

function namedSites({ mine, rivals, onlyBelow }: WatchSettings, followed: PlannedSite[] = []): PlannedSite[] {
  const sites = [...(mine ? [{ url: mine, isMine: true }] : []), ...rivals.map((url) => ({ url, isMine: false }))];
  const sharesHost = (site: { url: string }): boolean =>
    sites.some((other) => other.url !== site.url && hostOf(other) === hostOf(site)) ||
    followed.some((other) => other.onlyBelow && hostOf(other) === hostOf(site));
  return sites.map((site) => ({ ...site, onlyBelow: onlyBelow || sharesHost(site) }));
}

/** A market that cannot answer fails the run only if there is nothing else to watch. */
async function tryFollowing(platform: Platform, watch: RunningWatch, follow: Follow): Promise<Followed> {
  const notes: string[] = [];
  const stored = await readOrStartAfresh(platform.data, [FOLLOWED_FILE, watch.followed], notes);
  try {
    const found = await followRivals(platform, follow, stored?.memory);
    found.following.notes.push(...notes);
    return found;
  } catch (error) {
    if (!(error instanceof CompsetError) || watch.run.settings.rivals.length === 0) throw error;
    const following = { market: follow.market, k: follow.k, notes: [error.message], items: [], values: [] };
    return { following, sites: [], memory: stored?.memory };
  }
}

/** Picks the sites of a run: those that the watch names, and those of the rivals that it follows. */
export async function planRun(platform: Platform, watch: RunningWatch): Promise<Pick<ActiveRun, "sites" | "followed">> {
  const { settings, id } = watch.run;
  const found = settings.follow && (await tryFollowing(platform, watch, settings.follow));
  const sites = namedSites(settings, found?.sites);
  let followed: string | undefined;
  if (found) {
    const others = found.sites.filter(
      ({ url, isMine }) => !(isMine && settings.mine) && !sites.some((named) => named.url === url),
    );
    const rivals = others.filter(({ isMine }) => !isMine);
    const room = WATCH_LIMITS.sites - settings.rivals.length;
    if (rivals.length > room) {
      found.following.notes.push(
        `The rivals have ${rivals.length} sites, and the ${room} that rank highest are crawled.`,
      );
    }
    sites.push(...rivals.slice(0, room));
    if (sites.length > 0) sites.unshift(...others.filter(({ isMine }) => isMine));
    followed = await FOLLOWED_FILE.write(platform.data, `${freshFolder(platform.random, watch, id)}followed`, found);
  }
  return { sites: sites.map((site) => ({ ...site, step: 0 })), followed };
}
