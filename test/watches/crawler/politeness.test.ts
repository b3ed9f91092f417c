import { expect, test } from "vitest";
import { page, paths, redirect, watch } from "./site.ts";

const shop = () => ({ "/": page("Home", "/a", "/b"), "/a": page("Apples"), "/b": page("Bread") });
const shortestGap = ({ requests }) => Math.min(...requests.slice(1).map(({ at }, before) => at - requests[before].at));

test("robots.txt is read first, and obeyed for links and for redirects", async () => {
  const site = await watch({ ...shop(), "/robots.txt": "User-agent: *\nDisallow: /b", "/a": redirect("/b2") });
  expect(await site.run()).toMatchObject({ state: "ok", pages: [{ title: "Home" }] });
  expect(site.asked()[0]).toBe("/robots.txt");
  expect(site.asked().filter((path) => path.startsWith("/b"))).toEqual([]);
});

test.each([
  ["answers 503", { status: 503 }, "unreachable"],
  ["answers 429", { status: 429 }, "blocked"],
  ["bars everything", "User-agent: *\nDisallow: /", "blocked"],
])("when robots.txt %s, nothing is fetched or reported removed", async (_, robots, state) => {
  const site = await watch(shop());
  await site.run();
  const run = await site.run({ "/robots.txt": robots });
  expect([run.state, run.news]).toEqual([state, {}]);
  expect(run.reasons.join()).toContain("robots.txt");
  expect(new Set(site.asked())).toEqual(new Set(["/robots.txt"]));
});

test("a robots.txt behind a redirect counts", async () => {
  const rules = { "/robots.txt": redirect("http://cdn.test/rules"), "/rules": "User-agent: *\nDisallow: /a" };
  expect(paths((await (await watch({ ...shop(), ...rules })).run()).pages)).toEqual(["/", "/b"]);
});

test("a page that robots.txt newly bars is not removed", async () => {
  const site = await watch(shop());
  await site.run();
  const run = await site.run({ "/robots.txt": "User-agent: *\nDisallow: /a" });
  expect([run.state, run.news]).toEqual(["partial", {}]);
});

test.each([
  ["the watch's delay", {}, { delayMs: 30 }],
  ["a longer crawl delay", { "/robots.txt": "User-agent: *\nCrawl-delay: 0.03" }, { delayMs: 1 }],
])("%s lies between all requests", async (_, routes, settings) => {
  const site = await watch({ ...shop(), ...routes }, settings);
  await site.run();
  expect(shortestGap(site)).toBeGreaterThanOrEqual(30);
});

test("Retry-After is waited out, and the page is then read", async () => {
  const answers = [{ status: 503, headers: { "retry-after": "1" } }];
  const site = await watch({ ...shop(), "/a": () => answers.shift() ?? page("Apples") });
  expect((await site.run()).pages).toHaveLength(3);
  const refused = site.requests.findIndex(({ status }) => status === 503);
  expect(site.requests[refused + 1].at - site.requests[refused].at).toBeGreaterThanOrEqual(1000);
});

test("a site that asks for an hour's rest is left until the next run", async () => {
  const site = await watch(shop());
  await site.run();
  const run = await site.run({ "/a": { status: 429, headers: { "retry-after": "3600" } } });
  expect([run.state, run.news, site.asked().at(-1)]).toEqual(["partial", {}, "/a"]);
  expect(run.reasons.join()).toContain("60 minutes");
});

test("a ban in mid-crawl ends it, but a members' area does not", async () => {
  const members = Array.from({ length: 30 }, (_, at) => `/members/${at}`);
  const site = await watch({ ...shop(), "/": page("Home", ...members, "/a"), "*": { status: 403 } });
  expect(await site.run()).toMatchObject({ state: "ok", pages: [{ title: "Home" }, { title: "Apples" }] });

  const home = [site.routes["/"]];
  const run = await site.run({ "/": () => home.shift() ?? { status: 403 } });
  expect([run.state, run.news]).toEqual(["partial", {}]);
  expect(site.asked()).not.toContain("/members/10");
});

test.each([
  ["etag", "if-none-match", '"1"'],
  ["last-modified", "if-modified-since", "Mon, 01 Jan 2024 00:00:00 GMT"],
])("a 304 by %s keeps the page and its links", async (header, condition, value) => {
  const body = page("Home", "/a", "/soon");
  const home = ({ headers }) =>
    headers[condition] === value ? { status: 304 } : { headers: { [header]: value }, body };
  const site = await watch({ ...shop(), "/": home });
  await site.run();
  const run = await site.run({ "/soon": page("Soon") });
  const statuses = () => site.requests.filter(({ url }) => url === "/").map(({ status }) => status);
  expect([statuses(), paths(run.pages), paths(run.changes.added)]).toEqual([[304], ["/", "/a", "/soon"], ["/soon"]]);

  await site.run({}, { ignore: { selectors: ["p"] } });
  expect(statuses()).not.toContain(304);
});

test("a modification date that cannot tell versions apart is not sent back", async () => {
  const dated = (date) => ({
    headers: { "last-modified": date.toUTCString() },
    body: page(`Dated ${+date > 1000}`, "/a"),
  });
  const site = await watch({ "/": dated(new Date()), "/a": dated(new Date(1000)) });
  await site.run();
  await site.run();
  expect(site.requests.filter(({ headers }) => headers["if-modified-since"])).toEqual([]);
});

test("noindex and nofollow are obeyed, in a page and in a header", async () => {
  const tagged = (tag, body) => ({ headers: { "x-robots-tag": tag }, body });
  const site = await watch({
    "/": `${page("Home", "/a", "/b", "/c", "/d")}<a rel="nofollow" href="/never"></a>`,
    "/a": `<meta name="robots" content="noindex">${page("Apples", "/behind")}`,
    "/b": `<meta name="robots" content="nofollow">${page("Bread", "/never")}`,
    "/c": tagged("compset: none", page("Cheese", "/never")),
    "/d": tagged("otherbot: noindex, nofollow", page("Dates")),
    "/behind": page("Behind"),
  });
  expect(paths((await site.run()).pages)).toEqual(["/", "/b", "/behind", "/d"]);
  expect(site.asked()).not.toContain("/never");
});

test("files and links that act are left alone", async () => {
  const site = await watch({
    "/": page("Home", "/menu.docx", "/?add-to-cart=1", "/logout", "/download"),
    "/download": { headers: { "content-type": "application/zip" }, body: Buffer.alloc(200_000) },
  });
  expect(await site.run()).toMatchObject({ state: "ok", pages: [{ title: "Home" }] });
  expect(site.asked().join()).not.toMatch(/menu|cart|logout/);
});
