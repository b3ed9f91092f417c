import { expect, test } from "vitest";
import { page, paths, redirect, watch } from "./site.ts";

async function newsAfter(routes, changedRoutes, settings = {}) {
  const site = await watch(routes, settings);
  await site.run();
  const { news } = await site.run(changedRoutes);
  expect((await site.run()).news).toEqual({});
  return Object.fromEntries(Object.entries(news).map(([kind, list]) => [kind, kind === "moved" ? list : paths(list)]));
}

const room = (number) => `<title>Inn</title><p>Room ${number} has a bath, a desk and a view of the quay.</p>`;

test("one of two identical pages that gets text of its own is edited", async () => {
  const routes = { "/": page("Home", "/spa", "/bar"), "/spa": "<p>Coming soon</p>", "/bar": "<p>Coming soon</p>" };
  expect(await newsAfter(routes, { "/bar": "<p>Cocktails at dusk</p>" })).toEqual({ changed: ["/bar"] });
});

test("an address that showed the home page and gets its own is added", async () => {
  const home = page("Home", "/bar");
  expect(await newsAfter({ "*": home }, { "/bar": page("Bar") })).toEqual({ added: ["/bar"] });
});

test("a page has not moved to a look-alike that only shares the site's title", async () => {
  const home = (link) => `<title>Inn</title>${page("Home", link)}`;
  const changed = { "/": home("/2"), "/1": { status: 404 }, "/2": room(2) };
  expect(await newsAfter({ "/": home("/1"), "/1": room(1) }, changed)).toEqual({ added: ["/2"], removed: ["/1"] });
});

test("a page that redirects to a look-alike is removed", async () => {
  const routes = { "/": page("Home", "/1", "/2"), "/1": room(1), "/2": room(2) };
  expect(await newsAfter(routes, { "/1": redirect("/2") })).toEqual({ removed: ["/1"] });
});

test("a page that redirects to an error page in unknown words is removed", async () => {
  const routes = { "/": page("Home", "/1"), "/1": room(1), "/not-found": page("Hoppla") };
  expect(await newsAfter(routes, { "/1": redirect("/not-found", 302) })).toEqual({ removed: ["/1"] });
});

test("a page that is served at every address is edited, not removed", async () => {
  const settings = { url: "http://shop.test/mug" };
  const news = await newsAfter({ "*": "<p>Blue mug €8</p>" }, { "*": "<p>Blue mug €9</p>" }, settings);
  expect(news).toEqual({ prices: ["/mug"] });
});

test.each(["a/", "1/"])("an endless folder %s ends the crawl early", async (link) => {
  const site = await watch({ "*": ({ url }) => page(`Level ${url.length}`, link) });
  const { reasons } = await site.run();
  expect(reasons.join()).toContain("trap");
  expect(site.requests.length).toBeLessThan(30);
});

const urlset = (inner) => `<urlset><url>${inner}</url></urlset>`;
const deep = urlset("<loc>http://shop.test/deep</loc>");

test.each([
  ["under another usual name", { "/sitemap-index.xml": deep }],
  ["listed as a page", { "/sitemap.xml": urlset("<loc>/sitemap-1.xml</loc>"), "/sitemap-1.xml": deep }],
  ["as a translation", { "/sitemap.xml": urlset('<loc>/</loc><xhtml:link rel="alternate" href="/deep"/>') }],
])("a sitemap's page is found %s", async (_, sitemaps) => {
  const site = await watch({ "/": page("Home"), "/deep": page("Deep"), ...sitemaps });
  expect(paths((await site.run()).pages)).toEqual(["/", "/deep"]);
});

test("counters in titles and footers are no news, and an edit beside them is reported once", async () => {
  let visits = 0;
  const withPhone = (phone) => {
    const route = ({ url }) =>
      `<title>${url} (${visits++})</title>${page(url, "/a", "/b")}<footer>Visitor ${visits}. Call ${phone}</footer>`;
    return { "/": route, "/a": route, "/b": route };
  };
  const site = await watch(withPhone(111));
  await site.run();
  const { news } = await site.run(withPhone(222));
  expect(news).toEqual({ siteWide: [expect.objectContaining({ pages: 3 })] });
});

test("a page that now asks visitors to sign in has not moved", async () => {
  const routes = { "/": page("Home", "/1"), "/1": room(1), "/login": page("Sign in") };
  expect(await newsAfter(routes, { "/1": redirect("/login", 302) })).toEqual({});
});

test("an encoding in an XML declaration is read", async () => {
  const body = Buffer.from('<?xml version="1.0" encoding="windows-1252"?><p>Cr\xE8me 5 \x80</p>', "latin1");
  const xhtml = { headers: { "content-type": "application/xhtml+xml" }, body };
  expect(await newsAfter({ "/": "<p>Crème 5 €</p>" }, { "/": xhtml })).toEqual({});
});

test("a calendar is known by its titles where its addresses say nothing", async () => {
  const month = ({ url }) => {
    const number = Number(url.slice("/?m=".length));
    const name = new Date(2027, number).toLocaleString("en", { month: "long", year: "numeric" });
    return Number.isNaN(number) ? { status: 404 } : page(name, `/?m=${number + 1}`);
  };
  const { pages, reasons } = await (await watch({ "*": month })).run();
  expect([pages.length, reasons.length]).toEqual([12, 1]);
});
