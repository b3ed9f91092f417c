import { shorten } from "../../../core/wording.ts";
import type { BlobStore } from "../../../platform/platform.ts";
import type { Crawl } from "../../pages/crawl.ts";
import { sameReading } from "../../pages/page.ts";
import { type Changes, type Known, noChanges, type Unexpected } from "../../pages/report.ts";
import { Comparison } from "../../unexpected/compare.ts";
import { jsonFile, readCrawl } from "../files.ts";
import { WATCH_LIMITS } from "../limits.ts";
import type { RunningWatch } from "../runs/run-state.ts";
import type { SiteReport } from "./report.ts";
import { type CrawledSite, statusOf } from "./site-status.ts";

export const CHANGES_FILE = jsonFile<Changes>({ kind: "list of changes", version: 1 });

const NOTHING_UNEXPECTED: Unexpected = { terms: [], pages: [], links: [] };

/**
 * The site before the reported changes. The old baseline won't do: a page that it lacks for a limit or an outage, or
 * text that an ignore rule hid, that alternates or that is read in a new way, would pass for newly unexpected.
 */
function beforeChanges(before: Crawl, after: Crawl, { added, removed, changed, siteWide }: Changes): Crawl {
  const formers = new Map(before.pages.map((page) => [page.url, page]));
  const isAdded = new Set(added.map(({ url }) => url));
  const isEdited = new Set(changed.map(({ url }) => url));
  const kept = after.pages
    .filter(({ url }) => !isAdded.has(url))
    .map((page) => {
      const former = formers.get(page.url);
      if (former?.condition !== "ok" || !sameReading(former, page) || former.rules.join() !== page.rules.join())
        return page;
      return siteWide.length > 0 || isEdited.has(page.url) ? former : { ...page, links: former.links };
    });
  return { ...after, pages: kept.concat(removed.flatMap(({ url }) => formers.get(url) ?? [])) };
}

type Edit = Pick<Changes["changed"][number], "added" | "removed" | "diffs">;

/** Even at six bytes a character, this much of an edit fits a page of the report. */
const CLIPPED = { blocks: 100, characters: 1_000 };

function clipped<Entry extends Edit>(edit: Entry): Entry & { clipped?: boolean } {
  if (Buffer.byteLength(JSON.stringify(edit)) <= WATCH_LIMITS.editBytes) return edit;
  const start = (blocks: string[]) => blocks.slice(0, CLIPPED.blocks).map((text) => shorten(text, CLIPPED.characters));
  const [added, removed] = [start(edit.added), start(edit.removed)];
  const diffs = [
    ...removed.slice(0, 10).map((text) => [{ kind: "removed", text }]),
    ...added.slice(0, 10).map((text) => [{ kind: "added", text }]),
  ];
  return { ...edit, added, removed, diffs, clipped: true };
}

/** A crawl that was given up has none. */
export async function changesOf(data: BlobStore, { outcome }: CrawledSite): Promise<Changes> {
  return { ...noChanges(), ...(outcome.changes ? await CHANGES_FILE.read(data, outcome.changes) : {}) };
}

export async function reportSite(
  data: BlobStore,
  watch: RunningWatch,
  site: CrawledSite,
  against: { ours?: Crawl; known?: Known },
): Promise<SiteReport> {
  const { baselines, run } = watch;
  const { outcome } = site;
  const changes = await changesOf(data, site);
  let unexpected = NOTHING_UNEXPECTED;
  if (against.ours && outcome.changes && outcome.baseline.crawl) {
    const theirs = await readCrawl(data, outcome.baseline.crawl);
    const earlier = baselines.find(({ url }) => url === site.url)?.crawl;
    const hasMoved = earlier && earlier !== outcome.baseline.crawl;
    const previous = hasMoved ? beforeChanges(await readCrawl(data, earlier), theirs, changes) : undefined;
    unexpected = new Comparison(against.ours, theirs, against.known).unexpected({
      previous,
      rankBy: run.settings.rankBy,
    });
  }
  const edits = { changed: changes.changed.map(clipped), siteWide: changes.siteWide.map(clipped) };
  return { ...statusOf(site, watch), ...changes, ...edits, unexpected };
}
