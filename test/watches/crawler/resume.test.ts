import fc from "fast-check";
import { expect, test } from "vitest";
import { systemClock } from "../../../lib/platform/platform.ts";
import { crawlStep } from "../../../lib/watches/crawler/crawl.ts";
import { crawlToEnd, fetcherFor, page, paths, redirect, serve, settingsFor } from "./site.ts";

const pathOf = (at) => (at === 0 ? "/" : `/p${at}`);
const anyPage = fc.nat(9);
const anySite = fc.array(
  fc.oneof(
    { weight: 4, arbitrary: fc.array(anyPage, { maxLength: 4 }) },
    anyPage.map((to) => ({ to })),
  ),
  { minLength: 8, maxLength: 8 },
);

test("a crawl finds what links reach, and the same when it pauses after every request", async () => {
  const site = await serve({});
  const input = { settings: settingsFor(), fetcher: fetcherFor(site) };
  const property = fc.asyncProperty(anySite, async (others) => {
    const nodes = [[1, 2], ...others];
    site.routes = Object.fromEntries(
      nodes.map((node, at) => [
        pathOf(at),
        "to" in node ? redirect(pathOf(node.to)) : page(`Page ${at}`, ...node.map(pathOf)),
      ]),
    );
    const reached = new Set([0]);
    for (const at of reached) for (const next of [nodes[at]?.to ?? nodes[at] ?? []].flat()) reached.add(next);

    const whole = await crawlToEnd(input);
    const requests = site.requests.splice(0).map(({ url }) => url);
    const stepped = await crawlToEnd(input, 0);
    expect(paths(whole.crawl.pages)).toEqual(
      [...reached]
        .filter((at) => Array.isArray(nodes[at]))
        .map(pathOf)
        .sort(),
    );
    const pages = whole.crawl.pages.map((read) => ({ ...read, fetchedAt: expect.any(Number) }));
    expect(stepped).toEqual({ crawl: { ...whole.crawl, pages }, steps: requests.length });
    expect(site.requests.splice(0).map(({ url }) => url)).toEqual(requests);
  });
  await fc.assert(property, { seed: 4, numRuns: 15 });
});

test("a step that dies loses only its own work", async () => {
  const site = await serve({ "/": page("Home", "/a"), "/a": page("Apples") });
  const input = { settings: settingsFor(), fetcher: fetcherFor(site), clock: systemClock, deadline: 0 };
  let step = await crawlStep(input);
  while (step.progress.pages === 0) step = await crawlStep({ ...input, checkpoint: step.checkpoint });
  const resume = { ...input, checkpoint: step.checkpoint, deadline: Number.POSITIVE_INFINITY };
  await expect(crawlStep({ ...resume, fetcher: { fetch: () => Promise.reject(new Error("died")) } })).rejects.toThrow(
    "died",
  );

  site.requests.length = 0;
  expect(paths((await crawlStep(resume)).crawl.pages)).toEqual(["/", "/a"]);
  expect(site.asked()).not.toContain("/robots.txt");
});

test("a pause outlasts the step that began it, and counts towards the time limit", async () => {
  const site = await serve({ "/robots.txt": "User-agent: *\nCrawl-delay: 100" });
  const { crawl } = await crawlToEnd({ settings: settingsFor({ maxMinutes: 0.005 }), fetcher: fetcherFor(site) }, 20);
  expect(site.asked()).toEqual(["/robots.txt"]);
  expect(crawl.reasons).toEqual(["The crawl stopped at its limit of 0.005 minutes."]);
});
