import { describe, expect, test } from "vitest";
import { crawlToEnd, fetcherFor, page, paths, redirect, serve, settingsFor, watch } from "./site.ts";

const shop = () => ({
  "/": page("Home", "/plans", "/blog/tea", "/about"),
  "/plans": page("Plans"),
  "/blog/tea": page("Tea"),
  "/about": page("About"),
});

async function watched(routes = shop(), settings = {}) {
  const site = await watch(routes, settings);
  await site.run();
  return site;
}

test("pages are added, removed, moved and edited, and each is reported once", async () => {
  const site = await watched();
  const { changes } = await site.run({
    "/": page("Home", "/new"),
    "/new": page("New"),
    "/plans": { status: 410 },
    "/blog/tea": redirect("/tea"),
    "/tea": page("Tea"),
    "/about": `${page("About")}<p>Now open on Sundays.</p>`,
  });
  expect([changes.added, changes.removed, changes.changed].map(paths)).toEqual([["/new"], ["/plans"], ["/about"]]);
  expect(changes.moved).toMatchObject([{ from: "http://shop.test/blog/tea", to: "http://shop.test/tea" }]);
  expect((await site.run()).news).toEqual({});
});

test("a page that loses its last link is not removed", async () => {
  const run = await (await watched()).run({ "/": page("Home") });
  expect([run.pages.length, run.news]).toEqual([4, {}]);
});

test("a move to www is no news", async () => {
  const site = await watched();
  const moves = Object.keys(shop()).map((path) => [`//shop.test${path}`, redirect(`http://www.shop.test${path}`)]);
  const run = await site.run(Object.fromEntries(moves));
  expect([run.pages.length, run.news]).toEqual([4, {}]);
});

test("a change of encoding is no change, and an unknown one is read", async () => {
  const encoded = (charset, body) => ({ headers: { "content-type": `text/html; charset=${charset}` }, body });
  const site = await watched({ "/": "<p>Crème 5 €</p>" });
  expect(
    (await site.run({ "/": encoded("windows-1252", Buffer.from("<p>Cr\xE8me 5 \x80</p>", "latin1")) })).news,
  ).toEqual({});
  expect((await site.run({ "/": encoded("banana", "<p>Hi") })).pages[0].blocks).toEqual(["Hi"]);
});

test("what differs on an immediate refetch is churn, but a price beside it is news", async () => {
  let visits = 100;
  const quotes = ["Lovely stay.", "Would come again.", "Best view in town."];
  const home = (price) => () =>
    `${page("Home")}<p>Visitor ${visits++}</p><p>${quotes[visits % 3]}</p><p>Mug: £${price}</p>`;
  const site = await watched({ "/": home(8) });
  expect((await site.run()).news).toEqual({});
  expect((await site.run({ "/": home(9) })).news).toEqual({ prices: [expect.objectContaining({ from: 8, to: 9 })] });
});

test("a script-only page is flagged, and never compared as empty", async () => {
  const run = await (await watched()).run({ "/plans": "<div id=app></div><noscript>Turn on scripts</noscript>" });
  expect([paths(run.changes.needsBrowser), run.news]).toEqual([["/plans"], {}]);
});

describe.each([
  ["a 503", { status: 503 }, "unreachable"],
  ["a dropped connection", (_, response) => void response.destroy(), "unreachable"],
  ["an empty 200", "", "unreachable"],
  ["a maintenance notice", "<h1>Down for maintenance</h1>", "unreachable"],
  ["a challenge with a 200", "<title>Just a moment...</title><p>Checking your browser</p>", "blocked"],
  ["a challenge in a header", { status: 503, headers: { "cf-mitigated": "challenge" } }, "blocked"],
  ["a 403", { status: 403 }, "blocked"],
])("%s makes no change, then or after", (_, outage, state) => {
  test.each([
    ["/", state],
    ["/plans", "partial"],
  ])("at %s", async (path, expected) => {
    const site = await watched();
    const during = await site.run({ [path]: outage });
    expect([during.state, during.reasons.length, during.news]).toEqual([expected, 1, {}]);
    const after = await site.run(shop());
    expect([after.state, after.news]).toEqual(["ok", {}]);
  });
});

test.each([
  ["answers 404 everywhere", { status: 404 }],
  ["shows one holding page everywhere", page("Something fresh is brewing")],
  [
    "diverts to a status page",
    ({ headers }) => (headers.host === "status.test" ? page("Status") : redirect("http://status.test/now", 302)),
  ],
])("a site that %s has lost no pages", async (_, answer) => {
  const site = await watched();
  site.routes = { "*": answer };
  const during = await site.run();
  expect([during.state, during.news]).toEqual(["unreachable", {}]);
  site.routes = shop();
  expect((await site.run()).news).toEqual({});
});

test("a time-out and an oversized page fail, and the rest is crawled", async () => {
  const guarded = fetcherFor(await serve({ ...shop(), "/plans": () => {}, "/about": "a".repeat(11 * 2 ** 20) }));
  const fetch = (request) => guarded.fetch({ ...request, timeoutMs: request.url.endsWith("/plans") ? 30 : undefined });
  const { crawl } = await crawlToEnd({ settings: settingsFor(), fetcher: { fetch } });
  expect([crawl.state, paths(crawl.failed), crawl.pages.length]).toEqual(["partial", ["/about", "/plans"], 2]);
});

describe("a soft 404 is a removal, not an edit", () => {
  let suggestion = 0;
  const whimsy = "<h1>Gone fishing</h1><p>The tide took this one out to sea. Try the harbour instead.</p>";
  test.each([
    ["in plain words", "<h1>We can't find that</h1>"],
    ["in words of its own", whimsy],
    ["quoting the address", ({ url }) => `${whimsy}<p>You asked for ${url} today.</p>`],
    [
      "with a random suggestion",
      () => `${whimsy}<p><a href="http://ads.test/${suggestion++}">Mug ${suggestion}</a></p>`,
    ],
    ["as a copy of the home page", shop()["/"]],
    ["as a redirect home", redirect("/", 302)],
    ["as a redirect to a page for the lost", redirect("/lost", 302)],
  ])("%s", async (_, missing) => {
    const site = await watched({ ...shop(), "*": missing, "/robots.txt": "", "/lost": whimsy });
    const { news } = await site.run({ "/plans": missing });
    expect(news).toEqual({ removed: [{ url: "http://shop.test/plans", title: "Plans" }] });
    expect((await site.run()).news).toEqual({});
  });

  test("in one folder only", async () => {
    const site = await watched({ ...shop(), "*": ({ url }) => (url.startsWith("/blog/") ? whimsy : { status: 404 }) });
    expect((await site.run({ "/blog/tea": whimsy })).news).toEqual({
      removed: [expect.objectContaining({ title: "Tea" })],
    });
  });

  test.each([
    ["a 404", { status: 404 }],
    ["a redirect to the marketplace", redirect("/")],
    ["the marketplace's own words", whimsy],
  ])("of a watched listing, by %s", async (_, missing) => {
    const routes = { "/": page("Market"), "/robots.txt": "", "/rooms/1": page("Loft"), "*": missing };
    const site = await watched(routes, { url: "http://shop.test/rooms/1", onlyBelow: true });
    expect(paths((await site.run({ "/rooms/1": missing })).changes.removed)).toEqual(["/rooms/1"]);
  });
});

test("a page limit adds and removes nothing, though the links change order or the limit moves", async () => {
  const site = await watched(shop(), { maxPages: 2 });
  const run = await site.run({ "/": page("Home", "/about", "/blog/tea", "/plans") });
  expect([run.state, paths(run.pages), run.news]).toEqual(["partial", ["/", "/plans"], {}]);
  expect((await site.run({}, { maxPages: 10 })).news).toEqual({});
  expect((await site.run({}, { maxPages: 1 })).news).toEqual({});
});
