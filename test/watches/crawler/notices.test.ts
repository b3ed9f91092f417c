import { describe, expect, test } from "vitest";
import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { site as crawled, SHOP } from "../pages/made-up.ts";
import { paths, redirect, watch } from "./site.ts";

const framed = (title, text) =>
  `<title>${title} | Inn</title><nav><a href="/">Home</a> <a href="/spa">Spa</a> <a href="/bar">Bar</a></nav>
  <h1>${title}</h1><p>${text}</p><footer>The Inn, 1 Quay Street</footer>`;
const inn = () => ({
  "/": framed("Welcome", "Twelve rooms by the harbour."),
  "/spa": framed("The spa", "A pool and a sauna, open from nine."),
  "/bar": framed("The bar", "Cocktails until late."),
});
const isEmpty = (news) => Object.keys(news).length === 0;
const CROWDED = "<p>It's a bit crowded here</p>";

async function watched(settings = {}) {
  const site = await watch(inn(), settings);
  await site.run();
  return site;
}

test.each([
  "We are undergoing pool maintenance",
  "Our shop is down for maintenance",
  "This page is no longer available in French",
  "We noticed unusual traffic from the ferry",
])("a page that gains %j is edited", async (sentence) => {
  const site = await watched();
  const { state, news } = await site.run({ "/spa": inn()["/spa"].replace("</p>", `</p><p>${sentence}</p>`) });
  expect([state, news]).toEqual(["ok", { changed: [expect.objectContaining({ added: [sentence] })] }]);
  expect((await site.run()).news).toEqual({});
});

test.each([
  [
    "nginx's page",
    { "/": "<title>Welcome to nginx!</title><h1>Welcome to nginx!</h1><a href=http://nginx.org>Help</a>" },
  ],
  ["a suspension", { "/": redirect("/suspended.cgi", 302), "/suspended.cgi": "<h1>Account Suspended</h1>" }],
  ["a teaser", { "/": "<h1>Coming soon</h1><p>The Inn</p>" }],
  ["a host's long page", { "/": `<h1>It works</h1>${"<p>This is the default page of a server.</p>".repeat(60)}` }],
  ["a parked domain's price", { "/": "<h1>This domain is for sale</h1><p>Buy it</p><p>$2,499</p>" }],
  ["a host's plans", { "/": "<h1>Not set up yet</h1><p>Starter $3/month</p><p>Pro $9/month</p>" }],
  [
    "a host's page and its panel",
    { "/": "<h1>Ikke aktiv</h1><a href=/panel>Logg inn</a>", "/panel": "<p>Kontrollpanel" },
  ],
  ["a waiting room at every address", { "*": CROWDED }],
])("a site behind %s is unreachable, and has not changed when it is back", async (_, routes) => {
  const site = await watched();
  site.routes = routes;
  const during = await site.run();
  expect([during.state, during.reasons.length, during.news]).toEqual(["unreachable", 1, {}]);
  site.routes = inn();
  expect(await site.run()).toSatisfy(({ state, news }) => state === "ok" && Object.keys(news).length === 0);
});

test.each([
  ["one page", { "/spa": CROWDED }],
  ["the start page", { "/": CROWDED }],
  ["all else, made-up addresses too", { "/spa": CROWDED, "/bar": CROWDED, "*": CROWDED }],
  ["a page, by a redirect", { "/spa": redirect("/queue", 302), "/queue": CROWDED }],
])("a bare notice in place of %s is not seen", async (_, routes) => {
  const site = await watched();
  const during = await site.run(routes);
  expect([during.state, during.news]).toEqual(["partial", {}]);
  expect(during.reasons.join()).toContain("crowded");
  site.routes = inn();
  expect((await site.run()).news).toEqual({});
});

test.each([CROWDED, framed("Back soon", "It reopens in May.")])(
  "a notice that lasts is reported once (%#)",
  async (notice) => {
    const site = await watched();
    const reports = [];
    while (reports.length < 5) reports.push(paths((await site.run({ "/spa": notice })).changes.changed));
    expect(reports).toEqual([[], [], ["/spa"], [], []]);
  },
);

test("a page that is rewritten within the template is edited at once", async () => {
  const { changes } = await (await watched()).run({ "/spa": framed("Closed", "Shut for good.") });
  expect(paths(changes.changed)).toEqual(["/spa"]);
});

test("a site that keeps only its start page has lost the others", async () => {
  const site = await watched();
  site.routes = { "/": framed("Goodbye", "We have retired.") };
  expect(paths((await site.run()).changes.removed)).toEqual(["/bar", "/spa"]);
});

test("a shop that takes a site's place is reported once it has lasted", () => {
  const shop = crawled(
    { "/": "<h1>Plans</h1><p>Starter $3/month</p><p>Pro $9/month</p>" },
    { gone: [`${SHOP}/spa`, `${SHOP}/bar`] },
  );
  const removed = (hasLasted) => diffCrawls(crawled(inn()), shop, { hasLasted }).changes.removed.length;
  expect([removed(false), removed(true)]).toEqual([0, 2]);
});

describe("a notice within the site's template", () => {
  const shop = () => ({
    "/": framed("Welcome", "Twelve rooms by the harbour."),
    "/spa": framed("The spa", "Massage £60</p><p>Sauna £15"),
    "/bar": framed("The bar", "Cocktails until late."),
  });
  const everywhere = (words) => ({
    "/": framed("Welcome", `${words} #a1`),
    "/spa": framed("The spa", `${words} #b2`),
    "/bar": framed("The bar", `${words} #c3`),
  });

  test.each(["Service temporarily unavailable. Please try again later.", "Hamsterit lepäävät, palaamme pian."])(
    "on every page is an outage for as long as it lasts: %s",
    async (words) => {
      const site = await watch(shop());
      await site.run();
      for (const _ of [1, 2, 3, 4])
        expect(await site.run(everywhere(words))).toSatisfy(
          ({ state, news }) => state === "unreachable" && isEmpty(news),
        );
      expect((await site.run(shop())).news).toEqual({});
    },
  );

  test("at the first run makes nothing new at the second", async () => {
    const site = await watch(everywhere("Hamsterit lepäävät."));
    await site.run();
    expect(await site.run(shop())).toSatisfy(({ compared, news }) => compared === 0 && isEmpty(news));
  });

  test.each([
    ["in place of all offers", framed("The spa", "Hinnastoa ei voitu ladata.")],
    ["that is blank", framed("The spa", "")],
    ["that breaks the page off", `${framed("The spa", "").split("<p>")[0]}<b>Fatal error</b>`],
  ])("%s withdraws nothing", async (_, html) => {
    const site = await watch(shop());
    await site.run();
    const during = await site.run({ "/spa": html });
    expect([paths(during.changes.unseen), during.news]).toEqual([["/spa"], {}]);
    expect((await site.run(shop())).news).toEqual({});
  });
});
