import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs, promisify } from "node:util";
import { guardedNetwork, withFetcher } from "../../lib/platform/network/network.ts";
import { systemClock as clock } from "../../lib/platform/platform.ts";
import { crawlStep } from "../../lib/watches/crawler/crawl.ts";
import type { Browser, RenderFailure, Rendering } from "../../lib/watches/crawler/renderer.ts";
import { crawlSettingsSchema } from "../../lib/watches/crawler/settings.ts";
import type { Crawl } from "../../lib/watches/pages/crawl.ts";
import { PageRenderer } from "../../lib/watches/rendering/page-renderer.ts";
import { memoryMbOf } from "../../lib/watches/rendering/watchdog.ts";

/* Pages a second and memory, on a made-up shop served on loopback: npm run bench:crawl -- [--pages N] [--rendered N] */

const { values: options } = parseArgs({
  options: {
    pages: { type: "string", default: "1000" },
    rendered: { type: "string", default: "20" },
    // With these, this process is one of the crawls, so that each has its own memory.
    url: { type: "string" },
    browser: { type: "string" },
  },
});

function pageOf(number: number, pages: number): string {
  const word = (seed: number) => seed.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  const text = (at: number) =>
    Array.from({ length: 40 }, (_, place) => word(number * 7919 + at * 104_729 + place ** 3)).join(" ");
  const links = [1, 2, 3].map((step) => `<a href="/${(3 * number + step) % pages}">More</a>`);
  const paragraphs = Array.from({ length: 30 }, (_, at) => `<div class="row"><p>${text(at)}</p></div>`);
  return `<title>Pot ${word(number)}</title><nav>${links.join("")}</nav><h1>Pot ${word(number)}</h1><p>€${number}.50</p>${paragraphs.join("")}`;
}

/** A first crawl, which fetches each page twice, and then the one that is timed, as every later run would be. */
async function measure(url: string, mode?: string) {
  const settings = crawlSettingsSchema.parse({ url, browser: mode, delayMs: 0 });
  const network = guardedNetwork(["127.0.0.1"]);
  const renderer = new PageRenderer();
  let browserMb = 0;
  const browser: Browser = {
    async render(request) {
      const reply = (await renderer.handle({ ...request, session: url }, { network, clock })) as
        | Rendering
        | RenderFailure;
      if ("failure" in reply) throw new Error(reply.failure);
      if (renderer.browser) browserMb = Math.max(browserMb, await memoryMbOf(renderer.browser));
      return reply;
    },
  };
  const crawl = async (previous?: Crawl): Promise<Crawl> => {
    const step = await withFetcher(network, (fetcher) =>
      crawlStep({ settings, fetcher, clock, browser, previous, deadline: Infinity }),
    );
    if (!step.done) throw new Error("The crawl paused.");
    return step.crawl;
  };
  const first = await crawl();
  const [startedAt, cpu] = [performance.now(), process.cpuUsage()];
  const { pages } = await crawl(first);
  const [seconds, { user, system }] = [(performance.now() - startedAt) / 1000, process.cpuUsage(cpu)];
  await renderer.handle({ session: url, release: true }, { network, clock });
  return {
    pages: pages.length,
    rendered: pages.filter(({ rendered }) => rendered).length,
    "pages a second": Number((pages.length / seconds).toPrecision(3)),
    "Node's CPU ms a page": Number(((user + system) / 1000 / pages.length).toPrecision(3)),
    "Node's MB": Math.round(process.resourceUsage().maxRSS / 1024),
    "Chromium's MB": Math.round(browserMb),
  };
}

async function inOwnProcess(pages: number, browser: string): Promise<object> {
  const server = createServer(({ url = "" }, response) => {
    const number = /^\/\d*$/.test(url) ? Number(url.slice(1)) : undefined;
    response.writeHead(number === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" });
    response.end(number === undefined ? "" : pageOf(number, pages));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/0`;
  const args = [...process.execArgv, process.argv[1], "--url", url, "--browser", browser];
  const { stdout } = await promisify(execFile)(process.execPath, args).finally(() => server.close());
  return { browser, ...JSON.parse(stdout) };
}

if (options.url) {
  console.log(JSON.stringify(await measure(options.url, options.browser)));
} else {
  const rows = [await inOwnProcess(Number(options.pages), "never"), await inOwnProcess(Number(options.pages), "auto")];
  if (options.rendered !== "0") rows.push(await inOwnProcess(Number(options.rendered), "always"));
  console.table(rows);
}
