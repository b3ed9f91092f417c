import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { seededRandom } from "../../lib/core/random.ts";
import { readPage } from "../../lib/watches/crawler/read-page.ts";
import { openCrawl, packCrawl } from "../../lib/watches/pages/crawl.ts";
import { MAIN, type Page } from "../../lib/watches/pages/page.ts";
import { Comparison } from "../../lib/watches/unexpected/compare.ts";
import { loadPages } from "../../test/watches/pages/labelled-pages.ts";
import { crawlOf } from "../../test/watches/pages/made-up.ts";

const SIDES = ["ours", "theirs"];

/** A site made from real pages. Each copy of a page has its own wording, links and new words, and shares the menus. */
function grow(sources: Page[], side: string, size: number): Uint8Array {
  const random = seededRandom(size);
  const newWord = () =>
    (Math.floor(2 ** (random() * 18)) + 700).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  const pages = Array.from({ length: size }, (_, at) => {
    const source = sources[at % sources.length];
    const blocks = source.blocks.map((text, block) => (source.roles[block] & MAIN ? `${newWord()} ${text}` : text));
    const links = [...source.links, `https://${newWord()}.example/${at}`];
    return { ...source, url: `https://${side}.example/${at}`, fingerprint: String(at), blocks, links };
  });
  return packCrawl(crawlOf(pages));
}

/** Runs in a process of its own, so that its peak memory is the comparisons' alone. */
function measure(folder: string): Record<string, number> {
  const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  const start = seconds();
  const [ours, theirs] = SIDES.map((side) => openCrawl(readFileSync(join(folder, side))));
  const comparison = new Comparison(ours, theirs);
  const { pages } = comparison.unexpected();
  comparison.corresponding(ours.pages[0].url);
  comparison.pair(ours.pages[0].url, pages[0].url);
  const [all, peak] = [seconds(), process.resourceUsage().maxRSS];
  comparison.unexpected({ rankBy: "concepts" });
  return {
    "all five, CPU s": Number((all - start).toFixed(1)),
    "peak MB": Math.round(peak / 1024),
    "then ranking every page by concepts, CPU s": Number((seconds() - all).toFixed(1)),
  };
}

/** Time and memory of the five comparisons, from stored crawls. The arguments are the sites' sizes in pages. */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const sources = loadPages(dataFolder)
    .map((page) => readPage(page))
    .filter(({ condition }) => condition === "ok");
  const folder = mkdtempSync(join(tmpdir(), "compset-comparisons-"));
  try {
    const rows = (args.length > 0 ? args.map(Number) : [1_000, 10_000]).map((size) => {
      for (const [half, side] of SIDES.entries()) {
        writeFileSync(
          join(folder, side),
          grow(
            sources.filter((_, at) => at % 2 === half),
            side,
            size,
          ),
        );
      }
      const output = execFileSync(process.execPath, ["--import", "tsx", fileURLToPath(import.meta.url), folder]);
      return { "pages a site": size, ...JSON.parse(output.toString()) };
    });
    console.table(rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(JSON.stringify(measure(process.argv[2])));
