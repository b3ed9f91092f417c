import { createServer } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";
import { createGuardedFetcher } from "../../../lib/platform/network/guarded-fetcher.ts";
import { systemClock } from "../../../lib/platform/platform.ts";
import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { crawlStep } from "../../../lib/watches/crawler/crawl.ts";
import { crawlSettingsSchema } from "../../../lib/watches/crawler/settings.ts";
import { openCrawl, packCrawl } from "../../../lib/watches/pages/crawl.ts";

export const page = (text, ...links) =>
  `<h1>${text}</h1><p>All about ${text}.</p>${links.map((link) => `<a href="${link}"></a>`).join("")}`;
export const redirect = (location, status = 301) => ({ status, headers: { location } });
export const json = (value) => ({ headers: { "content-type": "application/json" }, body: JSON.stringify(value) });
export const paths = (items) => items.map((item) => (item.url ?? item).replace(/^http:\/\/[^/]+/, "")).sort();
export const news = (changes) =>
  Object.fromEntries(
    Object.entries(changes).filter(
      ([kind, list]) => !["needsBrowser", "unseen", "setAside"].includes(kind) && list.length > 0,
    ),
  );

/**
 * One loopback server that plays every host. A route is keyed by its path, by `//host/path`, or by `*`, and is HTML, a
 * `{ status, headers, body }`, or a function that gives either. If the function gives nothing, the server stays silent.
 */
export async function serve(routes) {
  const site = { routes, requests: [], port: 0, asked: () => site.requests.map(({ url }) => url) };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const entry = { url, headers, at: Date.now(), body: Buffer.concat(await request.toArray()).toString(), status: 0 };
    site.requests.push(entry);
    const route = site.routes[`//${headers.host}${url}`] ?? site.routes[url] ?? site.routes["*"] ?? { status: 404 };
    const answer = typeof route === "function" ? route(entry, response) : route;
    if (answer === undefined) return;
    const { status = 200, headers: extra, body } = typeof answer === "string" ? { body: answer } : answer;
    entry.status = status;
    response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...extra }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  site.port = server.address().port;
  return site;
}

/** A guarded fetcher whose every socket leads to the given server, whatever address the guard chose. */
export function fetcherFor(site, { resolve = async () => ["93.184.216.34"], allowHosts = [] } = {}) {
  const dialled = [];
  const fetcher = createGuardedFetcher({
    allowHosts,
    resolve,
    connect: async ({ hostname, port }) => {
      dialled.push(`${hostname}:${port}`);
      return new Promise((connected) => {
        const socket = connect({ port: site.port, host: "127.0.0.1", noDelay: true }, () => connected(socket));
      });
    },
  });
  onTestFinished(() => fetcher.close());
  return { ...fetcher, dialled };
}

export const settingsFor = (settings) =>
  crawlSettingsSchema.parse({ url: "http://shop.test/", delayMs: 0, ...settings });

export async function crawlToEnd(input, stepMs = 60_000) {
  let checkpoint: Uint8Array | undefined;
  for (let steps = 1; ; steps++) {
    const step = await crawlStep({ clock: systemClock, ...input, checkpoint, deadline: Date.now() + stepMs });
    if (step.done) return { crawl: step.crawl, steps };
    checkpoint = step.checkpoint;
  }
}

/** A site at shop.test, with a `run` that crawls it and compares it with the stored baseline, as a watch does. */
export async function watch(routes, settings = {}, browserFor = (_site) => undefined) {
  const site = await serve(routes);
  const fetcher = fetcherFor(site);
  let stored: Uint8Array | undefined;
  async function run(changedRoutes = {}, changedSettings = {}) {
    Object.assign(site.routes, changedRoutes);
    site.requests.length = 0;
    const previous = stored && openCrawl(stored);
    const input = {
      settings: settingsFor({ ...settings, ...changedSettings }),
      fetcher,
      previous,
      browser: browserFor(site),
    };
    const { crawl } = await crawlToEnd(input);
    const { changes, baseline, status, compared } = diffCrawls(previous, crawl);
    stored = packCrawl(baseline);
    return { ...crawl, ...status, compared, changes, news: news(changes) };
  }
  /** Rewrites the baseline, as if an earlier release had stored it. */
  const restore = (edit) => {
    stored = packCrawl(edit(openCrawl(stored)));
  };
  return Object.assign(site, { fetcher, run, restore });
}
