import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { page, paths, redirect, watch } from "./site.ts";

const crawl = async (routes, settings) => (await watch(routes, settings)).run();
const found = async (routes, settings) => paths((await crawl(routes, settings)).pages);
const canonical = (href) => `<link rel="canonical" href="${href}">`;

describe("the bounds of a site", () => {
  test.each(["www.shop.test", "en.shop.test", "renamed.test"])(
    "a start that leads to %s is crawled there",
    async (host) => {
      const routes = { "//shop.test/": redirect(`http://${host}/`), "/": page("Home", "/a"), "/a": page("Apples") };
      expect((await crawl(routes)).pages.map(({ url }) => url)).toEqual([`http://${host}/`, `http://${host}/a`]);
    },
  );

  test("a redirect away is noted and not followed", async () => {
    const site = await watch({ "/": page("Home", "/go", "http://third.test/"), "/go": redirect("http://other.test/") });
    expect((await site.run()).redirects).toEqual([{ from: "http://shop.test/go", to: "http://other.test/" }]);
    expect(new Set(site.requests.map(({ headers }) => headers.host))).toEqual(new Set(["shop.test"]));
  });

  test("meta refresh and raw UTF-8 in a Location are followed, and a loop ends", async () => {
    const run = await crawl({
      "/": '<meta http-equiv="refresh" content="0; url=/en/">',
      "/en/": page("Home", "/coffee", "/loop"),
      "/coffee": redirect(Buffer.from("/café").toString("latin1")),
      "/caf%C3%A9": page("Coffee"),
      "/loop": redirect("/loop"),
    });
    expect([paths(run.pages), paths(run.failed)]).toEqual([["/caf%C3%A9", "/en/"], ["/loop"]]);
  });

  const market = {
    "/": page("Market"),
    "/rooms/1": page("Loft", "/", "/rooms/1/photos", "/rooms/12"),
    "/rooms/1/photos": page("Photos"),
    "/rooms/12": page("Barn"),
  };

  test("onlyBelow keeps to one listing, by path or by query", async () => {
    expect(await found(market, { url: "http://shop.test/rooms/1", onlyBelow: true })).toEqual([
      "/rooms/1",
      "/rooms/1/photos",
    ]);
    const byQuery = { "/view?id=1": page("Loft", "/view?id=2"), "/view?id=2": page("Barn") };
    expect(await found(byQuery, { url: "http://shop.test/view?id=1", onlyBelow: true })).toEqual(["/view?id=1"]);
  });

  test("a domain that forwards to a listing does not make the marketplace the rival", async () => {
    const routes = { ...market, "//shop.test/": redirect("http://market.test/rooms/1") };
    expect(await found(routes)).toEqual(["/rooms/1", "/rooms/1/photos"]);
  });

  test("paths are included and excluded, and a change to them is not news", async () => {
    const site = await watch({
      ...market,
      "/": page("Market", "/rooms/1", "/caf%C3%A9"),
      "/caf%C3%A9": page("Coffee"),
    });
    await site.run();
    const narrowed = await site.run({}, { include: ["/rooms/", "/café"], exclude: ["*/photos$"] });
    expect([paths(narrowed.pages), narrowed.news]).toEqual([["/caf%C3%A9", "/rooms/1", "/rooms/12"], {}]);
    expect((await site.run()).news).toEqual({});
  });

  test("the depth limit holds from run to run", async () => {
    const site = await watch({ "/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B") }, { maxDepth: 1 });
    await site.run();
    const run = await site.run();
    expect([run.state, paths(run.pages), run.news]).toEqual(["partial", ["/", "/a"], {}]);
  });
});

describe("sitemaps", () => {
  const DEEP = "http://shop.test/deep?a=1&b=2";
  const ESCAPED = DEEP.replace("&", "&amp;");
  const urlset = (loc) => `<?xml version="1.0"?><urlset><url><loc>${loc}</loc></url></urlset>`;
  const index = (loc) => `<sitemapindex><sitemap><loc>${loc}</loc></sitemap></sitemapindex>`;
  const pages = { "/": page("Home"), "/deep?a=1&b=2": page("Deep"), "/picture": page("Picture") };

  test.each(
    Object.entries({
      "CDATA and white space": { body: urlset(`\n <![CDATA[ ${DEEP} ]]>\n`) },
      "a bare ampersand": { body: urlset(DEEP) },
      "gzip under a wrong type": { body: gzipSync(urlset(ESCAPED)), headers: { "content-type": "text/plain" } },
      "gzip twice": { body: gzipSync(gzipSync(urlset(ESCAPED))), headers: { "content-encoding": "gzip" } },
      "plain text": { body: `\uFEFF${DEEP}\r\n` },
      "UTF-16": { body: Buffer.from(`\uFEFF${urlset(ESCAPED)}`, "utf16le") },
      "a warning above it": { body: `<br><b>Notice</b>: undefined index\n${urlset(ESCAPED)}` },
      "another scheme and www": { body: urlset(ESCAPED.replace("http://", "https://www.")) },
      "a relative address": { body: urlset("/deep?a=1&amp;b=2") },
      "prefixes and images": {
        body: `<s:urlset><s:url><s:loc>${ESCAPED}</s:loc><i:image><i:loc>/picture</i:loc></i:image></s:url></s:urlset>`,
      },
      RSS: { body: `<rss><channel><item><link>${ESCAPED}</link></item></channel></rss>` },
      Atom: { body: `<feed><entry><link href="${ESCAPED}"/></entry></feed>` },
    }),
  )("are read with %s", async (_, sitemap) => {
    expect(await found({ ...pages, "/sitemap.xml": sitemap })).toEqual(["/", "/deep?a=1&b=2"]);
  });

  test("an index in an index is followed, across hosts and redirects, and not in circles", async () => {
    const routes = {
      "/robots.txt": "Sitemap: http://cdn.test/outer",
      "/outer": index("http://shop.test/inner"),
      "/inner": index("http://shop.test/moved") + index("http://cdn.test/outer"),
      "/moved": redirect("/last"),
      "/last": urlset(ESCAPED),
    };
    expect(await found({ ...pages, ...routes })).toEqual(["/", "/deep?a=1&b=2"]);
  });

  test("the pages of a sitemap that was down are not new when it is back", async () => {
    const site = await watch({ ...pages, "/robots.txt": "Sitemap: /map", "/map": { status: 503 } });
    expect((await site.run()).state).toBe("partial");
    const run = await site.run({ "/map": urlset(ESCAPED) });
    expect([run.pages.length, run.news]).toEqual([2, {}]);
  });
});

describe("one page counts once", () => {
  test("under tracking parameters, session ids, slashes and index files", async () => {
    const links = [
      "/a?utm_source=x",
      "/a#top",
      "/%61",
      "/a;jsessionid=9",
      "http://www.shop.test/a",
      "/a/",
      "/index.html",
    ];
    const home = page("Home", ...links);
    const routes = { "/": home, "/index.html": home, "/a": page("Apples"), "/a/": `${page("Apples")}<p>Visitor 9</p>` };
    expect(await found(routes)).toEqual(["/", "/a"]);
  });

  test.each([
    ["the same text", ""],
    ["nearly the same text", "<p>Red</p>"],
  ])("under its canonical address, with %s", async (_, extra) => {
    const mug = canonical("/mug") + page("A mug of glazed stoneware");
    const site = await watch({ "/": page("Home", "/sale/mug"), "/sale/mug": mug + extra, "/mug": mug });
    expect(paths((await site.run()).pages)).toEqual(["/", "/mug"]);
    const again = await site.run();
    expect([paths(again.pages), again.news]).toEqual([["/", "/mug"], {}]);
  });

  test("but canonicals that all point home are not believed", async () => {
    const wrong = (...parts) => `<title>Shop</title>${canonical("/")}${page(...parts)}`;
    const routes = { "/": wrong("Home", "/a", "/?p=2"), "/a": wrong("Apples"), "/?p=2": wrong("Pears") };
    expect(await found(routes)).toEqual(["/", "/?p=2", "/a"]);
  });

  test("and a slash that changes where links lead loses no page", async () => {
    const docs = page("Docs", "guide");
    const routes = {
      "/": page("Home", "/docs", "/docs/"),
      "/docs": docs,
      "/docs/": docs,
      "/docs/guide": page("Guide"),
    };
    expect(await found(routes)).toEqual(["/", "/docs", "/docs/guide"]);
  });
});

describe("a trap ends early, says why, and makes no news", () => {
  const month = (at) => new Date(Date.UTC(2030, at)).toISOString().slice(0, 7);
  const calendar = ({ url }) => {
    const [, year, number] = /(\d{4})-(\d\d)/.exec(url) ?? [];
    const at = (year - 2030) * 12 + (number - 1);
    if (!year) return { status: 404 };
    const name = new Date(Date.UTC(2030, at)).toLocaleString("en", { month: "long", year: "numeric", timeZone: "UTC" });
    const days = [1, 2, 3, 4].map((day) => `/events/${month(at)}-0${day}`);
    return page(`Events in ${name} ${url.slice(15)}`, `/events/${month(at + 1)}`, `/events/${month(at - 1)}`, ...days);
  };
  const numbered = ({ url }) =>
    /^\/n\/\d/.test(url) ? page(`Results ${url.slice(3)}`, `/n/${+url.slice(3) + 1}`) : { status: 404 };
  const filters = ({ url }) =>
    page("Mugs", ...[1, 2, 3, 4, 5, 6].map((at) => `/mugs?f=${url.split("=")[1] ?? ""}${at}`));

  test.each([
    ["one page at every path", { "*": page("Home", "more/") }, 20],
    ["a different page at every path", { "*": ({ url }) => page(`Level ${url.length}`, "more/") }, 20],
    ["a calendar", { "/": page("Home", "/events/2030-01"), "*": calendar }, 120],
    ["endless numbered pages", { "/": page("Home", "/n/1"), "*": numbered }, 420],
    ["filters that change nothing", { "/": page("Home", "/mugs"), "*": filters }, 60],
  ])("%s", async (_, routes, mostRequests) => {
    const site = await watch(routes);
    const first = await site.run();
    expect([first.state, first.reasons[0]]).toEqual(["partial", expect.stringContaining("trap")]);
    expect(site.requests.length).toBeLessThan(mostRequests);
    const second = await site.run();
    expect([paths(second.pages), second.news]).toEqual([paths(first.pages), {}]);
  });

  test("but links that all carry a needless parameter still lead to a new page", async () => {
    const shop = (count) => {
      const items = Array.from({ length: count }, (_, at) => `/item?id=${at}`);
      const routes = items.flatMap((item) =>
        [item, `${item}&via=list`].map((url) => [url, canonical(item) + page(item)]),
      );
      return { ...Object.fromEntries(routes), "/": page("Home", ...items.map((item) => `${item}&via=list`)) };
    };
    const site = await watch(shop(30));
    expect((await site.run()).state).toBe("ok");
    expect(paths((await site.run(shop(31))).changes.added)).toEqual(["/item?id=30"]);
  });

  test("but a catalogue of numbered pages is no trap", async () => {
    const links = Array.from({ length: 150 }, (_, at) => `/item?id=${at}`);
    const routes = Object.fromEntries(links.map((link, at) => [link, page(`Item ${at}`)]));
    const run = await crawl({ ...routes, "/": page("Home", ...links) });
    expect([run.state, run.pages.length]).toEqual(["ok", 151]);
  });
});
