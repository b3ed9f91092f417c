import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { runWatch } from "../../lib/clients/api-client/watch-runs.ts";
import { renderReport } from "../../lib/clients/command/watch/render-report.ts";
import type { SiteReport } from "../../lib/watches/service/reports/report.ts";
import { startTestService, temporaryFolder } from "../../test/support/service.ts";

const SPARE_CHANGED_PAGES = 3;

const fileOf = (url: string | URL) =>
  decodeURIComponent(new URL(url).pathname.slice(1)).replace(/(^|\/)$/, "$1index.html");

async function listen(handle: RequestListener) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}/`, close: () => server.close().closeAllConnections() };
}

/** Serves one snapshot at a time, with the site's own origin in links turned into the loopback one. */
async function serveSnapshots(name: string, archives: string, scratch: string) {
  const ownOrigin = new RegExp(`(https?:)?//${name}\\.apache\\.org/?`, "g");
  let folder = "";
  const read = async (file: string): Promise<string> =>
    (await readFile(join(folder, file), "utf8")).replace(ownOrigin, site.url);
  const site = await listen(async ({ url = "/" }, response) => {
    try {
      const html = await read(fileOf(new URL(url, site.url)));
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html);
    } catch (error) {
      response.writeHead((error as NodeJS.ErrnoException).code === "EISDIR" ? 301 : 404, { location: `${url}/` }).end();
    }
  });
  const dates = (await readdir(archives)).flatMap(
    (file) => new RegExp(`^${name}-(.*)\\.tar\\.gz$`).exec(file)?.[1] ?? [],
  );
  return {
    ...site,
    dates: dates.sort(),
    async show(date: string) {
      folder = join(scratch, `${name}-${date}`);
      await mkdir(folder);
      execFileSync("tar", ["-xzf", join(archives, `${name}-${date}.tar.gz`), "-C", folder]);
    },
    /** The files that links lead to from the home page, found without the crawler. */
    async reachable() {
      const asked = new Set(["index.html"]);
      const found = new Set<string>();
      for (const file of asked) {
        const html = await read(file).catch(() => undefined);
        if (html === undefined) continue;
        found.add(file);
        for (const [, href] of html.replace(/<!--.*?-->/gs, "").matchAll(/<a\s[^>]*href=["']?([^"'\s>]+)/gi)) {
          const link = URL.parse(href, site.url + file);
          if (link?.host === site.host) asked.add(fileOf(link));
        }
      }
      return found;
    },
  };
}

function verdict(measure: string, isMet: boolean, figures: string | number) {
  console.log(`  ${isMet ? "met   " : "MISSED"} ${measure}: ${figures}`);
  if (!isMet) process.exitCode = 1;
}

type Outcome = "added" | "removed";
type History = Record<Outcome, string[]> & { derived_page_specific: object };

function judge(site: SiteReport, truth: History, reachable: Record<Outcome, Set<string>>) {
  for (const kind of ["added", "removed"] as const) {
    const found = site[kind].map(({ url }) => fileOf(url)).sort();
    const expected = truth[kind].filter((file) => reachable[kind].has(file)).sort();
    const figures = `${found.length} reported, ${expected.length} that a link reaches, ${truth[kind].length} in the history`;
    verdict(`pages ${kind}`, found.join() === expected.join(), figures);
  }
  const listed = site.changed.map(({ url }) => fileOf(url));
  const own = Object.keys(truth.derived_page_specific);
  const missed = own.filter((file) => !listed.includes(file));
  const more = listed.filter((file) => !own.includes(file));
  const figures = [
    `${own.length - missed.length} of ${own.length} with edits of their own, and ${more.length} more`,
    `${site.siteWide.length} site-wide edits on up to ${Math.max(0, ...site.siteWide.map(({ pages }) => pages))} pages`,
    ...missed.map((file) => `missed ${file}`),
    ...more.map((file) => `also ${file}`),
  ];
  verdict("pages changed", missed.length === 0 && more.length <= SPARE_CHANGED_PAGES, figures.join("; "));
}

/** Watches Storm across its dates, with Flink as our own site. `--reports` prints each report, `--json` as JSON. */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const archives = join(dataFolder, "sites");
  const scratch = await temporaryFolder();
  const flink = await serveSnapshots("flink", archives, scratch);
  const storm = await serveSnapshots("storm", archives, scratch);
  let alerts = 0;
  const hook = await listen((request, response) => {
    alerts++;
    request.resume().on("end", () => response.end());
  });
  const service = await startTestService({ allowHosts: [flink.host, storm.host, hook.host] });

  async function run() {
    alerts = 0;
    return runWatch(service.client, "storm");
  }

  try {
    await flink.show(flink.dates[0]);
    await service.client.call("POST /v1/watches", {
      body: {
        name: "storm",
        mine: flink.url,
        rivals: [storm.url],
        delayMs: 0,
        // The snapshots hold HTML alone, and a browser would ask the real hosts for the rest.
        browser: "never",
        alerts: [{ type: "webhook", url: hook.url }],
      },
    });
    let before: { date: string; files: Set<string> } | undefined;
    for (const date of storm.dates) {
      await storm.show(date);
      const files = await storm.reachable();
      const report = await run();
      const [site] = report.sites;
      console.log(`Storm on ${date}: ${site.state}, ${site.pages} pages read of ${files.size} that a link reaches`);
      if (before) {
        const truth = JSON.parse(await readFile(join(archives, `changes_${before.date}_${date}.json`), "utf8"));
        judge(site, truth, { added: files, removed: before.files });
      }
      verdict("alerts", alerts === (before ? 1 : 0), alerts);
      const news = Object.values((await run()).run.counts).reduce((sum, count) => sum + count);
      verdict("the same snapshot again", news + alerts === 0, `${news} changes, ${alerts} alerts`);
      if (args.includes("--reports")) console.log(`\n${renderReport(report)}\n`);
      if (args.includes("--json")) console.log(JSON.stringify(report, null, 2));
      before = { date, files };
    }
  } finally {
    await service.close();
    for (const server of [flink, storm, hook]) server.close();
    await rm(scratch, { recursive: true });
  }
}
