import type * as z from "zod";
import { InputError, NotFoundError } from "../../core/errors.ts";
import type { JobKind } from "../../platform/jobs/run-job.ts";
import { diffCrawls } from "../changes/diff.ts";
import { addressesOf, plainAddress } from "../changes/page-outcomes.ts";
import { type Crawl, packCrawl } from "../pages/crawl.ts";
import type { PageComparison } from "../pages/report.ts";
import { siteNameOf } from "../pages/site-name.ts";
import { Comparison } from "../unexpected/compare.ts";
import { readCrawl, readFile, withFilesOf } from "./files.ts";
import { readKnown } from "./known.ts";
import { catalogueJob } from "./matrix/catalogue-job.ts";
import { shortUrl } from "./reports/wording.ts";
import { ourBaseline, rivalBaselines } from "./runs/baselines.ts";
import { crawlForAWhile } from "./runs/crawl-site.ts";
import { hostOf } from "./runs/run-state.ts";
import type { comparePagesBody, compareSitesBody, PageComparisons, SiteComparison } from "./schemas.ts";
import { crawlOptionsOf } from "./settings.ts";

export type ComparePagesInput = z.output<typeof comparePagesBody> & { watch: string };
export type CompareSitesInput = z.output<typeof compareSitesBody>;

const hasPage = ({ pages }: Crawl, url: string): boolean =>
  pages.some((page) => addressesOf(page).some((address) => plainAddress(address) === plainAddress(url)));

export const comparePagesJob: JobKind<ComparePagesInput> = {
  kind: "compare-pages",
  step: ({ input, showProgress }, platform) =>
    withFilesOf(platform, input.watch, async (watch) => {
      const ours = await readCrawl(platform.data, ourBaseline(watch).crawl);
      const known = await readKnown(platform, watch);
      const rivals = rivalBaselines(watch).filter(({ url }) => url === (input.site ?? url));
      if (input.site && rivals.length === 0)
        throw new NotFoundError(`The last run read no rival's site that starts at ${input.site}.`);
      const found: PageComparison[] = [];
      for (const [done, { crawl }] of rivals.entries()) {
        await showProgress(done / rivals.length);
        const theirs = await readCrawl(platform.data, crawl);
        if (!input.theirs) {
          found.push(...new Comparison(ours, theirs, known).corresponding(input.ours, input.limit));
        } else if (hasPage(theirs, input.theirs)) {
          const comparisons = [new Comparison(ours, theirs, known).pair(input.ours, input.theirs)];
          return { result: { comparisons } satisfies PageComparisons };
        }
      }
      if (input.theirs) throw new NotFoundError(`The last run found no rival's page at ${input.theirs}.`);
      const comparisons = found.sort((a, b) => b.similarity - a.similarity).slice(0, input.limit);
      return { result: { comparisons } satisfies PageComparisons };
    }),
};

/** Keys of files in the job's scratch folder. */
interface Crawled {
  /** Ours, then theirs. */
  crawls: string[];
  checkpoint?: string;
}

function compareSites(input: CompareSitesInput, ours: Crawl, theirs: Crawl): SiteComparison {
  const statusOf = ({ url, state, reasons, pages }: Crawl) => ({
    url,
    name: siteNameOf(pages) ?? shortUrl(url),
    pages: pages.length,
    first: true,
    ...(input.pagesOnly ? { state: "ok" as const, reasons: [] } : { state, reasons }),
  });
  const comparison = new Comparison(ours, theirs);
  const unexpected = comparison.unexpected({ rankBy: input.rankBy });
  return {
    mine: statusOf(ours),
    sites: [{ ...statusOf(theirs), ...diffCrawls(undefined, theirs).changes, unexpected }],
    pair: input.pagesOnly ? comparison.pair(ours.pages[0].url, theirs.pages[0].url) : undefined,
  };
}

function checkReadable({ url, pages, reasons }: Crawl): void {
  if (pages.some(({ condition }) => condition === "ok")) return;
  const why = pages.length > 0 ? ["It gets its text from scripts.", ...reasons] : reasons;
  throw new InputError(`Nothing could be read at ${url}. ${why.join(" ")}`);
}

/** Crawls ours and then theirs, so two sites on one host are never asked at once. */
export const compareSitesJob: JobKind<CompareSitesInput, Crawled> = {
  kind: "compare-sites",
  async step({ input, number, carried = { crawls: [] }, deadline, scratch, showProgress }, platform) {
    const { data, clock } = platform;
    const { crawls } = carried;
    if (crawls.length === 2) {
      return { result: compareSites(input, await readCrawl(data, crawls[0]), await readCrawl(data, crawls[1])) };
    }
    const sharesHost = hostOf({ url: input.ours }) === hostOf({ url: input.theirs });
    const settings = {
      ...crawlOptionsOf(input),
      url: crawls.length === 0 ? input.ours : input.theirs,
      onlyBelow: input.onlyBelow || sharesHost,
      ...(input.pagesOnly && { maxPages: 1, maxDepth: 0, onlyBelow: true }),
    };
    const checkpoint = carried.checkpoint ? await readFile(data, carried.checkpoint, "crawl checkpoint") : undefined;
    if (sharesHost && crawls.length === 1 && !checkpoint) await clock.sleep(settings.delayMs);
    const step = await crawlForAWhile(
      platform,
      { settings, checkpoint },
      { number, deadline, session: `${scratch}${crawls.length}` },
    );

    const key = `${scratch}${number}-${step.done ? "crawl" : "checkpoint"}`;
    if (step.done) checkReadable(step.crawl);
    await data.put(key, step.done ? packCrawl(step.crawl) : step.checkpoint);
    const share = step.done ? 1 : step.progress.pages / (step.progress.pages + step.progress.queued + 1);
    await showProgress(0.45 * (crawls.length + share));
    return { carry: step.done ? { crawls: [...crawls, key] } : { crawls, checkpoint: key } };
  },
};

export const watchJobs = [comparePagesJob, compareSitesJob, catalogueJob];
