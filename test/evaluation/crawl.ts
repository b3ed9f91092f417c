import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crawlStep } from "../../lib/crawler/crawl.ts";
import { createGuardedFetcher } from "../../lib/crawler/fetcher.ts";
import { crawlSettingsSchema } from "../../lib/crawler/settings.ts";
import type { Crawl } from "../../lib/sites/crawl.ts";
import { diffCrawls } from "../../lib/sites/diff.ts";

/** Serves the snapshots of two real sites on loopback, crawls each date, and checks pages added and removed. */
export async function evaluate(dataFolder: string): Promise<void> {
  const folder = join(dataFolder, "sites");
  const scratch = await mkdtemp(join(tmpdir(), "compset-crawl-"));
  let snapshot = "";
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, origin).pathname).replace(/\/$/, "/index.html");
    const ownOrigin = new RegExp(`(https?:)?//${snapshot.split("-")[0]}\\.apache\\.org`, "g");
    try {
      const html = await readFile(join(scratch, snapshot, path), "utf8");
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html.replace(ownOrigin, origin));
    } catch (error) {
      response.writeHead(error.code === "EISDIR" ? 301 : 404, { location: `${path}/` }).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const host = `127.0.0.1:${server.address().port}`;
  const origin = `http://${host}`;
  const fetcher = createGuardedFetcher({ allowHosts: [host] });
  const settings = crawlSettingsSchema.parse({ url: `${origin}/`, delayMs: 0 });
  const fileOf = (url) => new URL(url).pathname.slice(1).replace(/(^|\/)$/, "$1index.html");

  async function run(previous?: Crawl) {
    const step = await crawlStep({ settings, fetcher, previous, deadline: Number.POSITIVE_INFINITY });
    if (!step.done) throw new Error("The crawl paused without a deadline.");
    return { crawl: step.crawl, ...diffCrawls(previous, step.crawl) };
  }

  function check(what, found, expected) {
    const isExact = JSON.stringify(found.toSorted()) === JSON.stringify(expected.toSorted());
    console.log(`  ${what}: ${found.length}, ${isExact ? "exact" : `WRONG: found ${found}, expected ${expected}`}`);
    if (!isExact) process.exitCode = 1;
  }

  let last: { site: string; date: string; baseline: Crawl } | undefined;
  try {
    for (const archive of (await readdir(folder)).filter((name) => name.endsWith(".tar.gz")).sort()) {
      snapshot = archive.replace(".tar.gz", "");
      const [site, date] = snapshot.split(/-(.*)/);
      await mkdir(join(scratch, snapshot));
      execFileSync("tar", ["-xzf", join(folder, archive), "-C", join(scratch, snapshot)]);
      const before = last?.site === site ? last : undefined;
      const { crawl, changes, baseline } = await run(before?.baseline);
      console.log(`${snapshot}: ${crawl.state}, ${crawl.pages.length} pages. ${crawl.reasons.join(" ")}`);
      if (before) {
        const truth = JSON.parse(await readFile(join(folder, `changes_${before.date}_${date}.json`), "utf8"));
        for (const [kind, { pages }] of Object.entries({ added: crawl, removed: before.baseline })) {
          const linked = new Set(
            pages.flatMap(({ links }) => links.filter((url) => url.startsWith(origin))).map(fileOf),
          );
          const expected = truth[kind].filter((file) => linked.has(file));
          check(
            `${kind}, of ${truth[kind].length} in its history`,
            changes[kind].map(({ url }) => fileOf(url)),
            expected,
          );
        }
        console.log(`  changed: ${changes.changed.length}; site-wide edits: ${changes.siteWide.length}`);
      }
      const { needsBrowser: _, ...again } = (await run(baseline)).changes;
      check("changes in a second crawl", Object.values(again).flat(), []);
      last = { site, date, baseline };
    }
  } finally {
    await fetcher.close();
    server.close();
    await rm(scratch, { recursive: true });
  }
}
