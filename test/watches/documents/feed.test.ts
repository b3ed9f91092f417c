import { expect, test } from "vitest";
import { page, paths, watch } from "../crawler/site.ts";

const FORMATS = {
  RSS: (entries) =>
    `<?xml version="1.0"?><rss><channel><title>News</title><lastBuildDate>${Math.random()}</lastBuildDate>${entries
      .map(
        ([link, title, text]) =>
          `<item><title>${title}</title><link>${link}</link><description><![CDATA[<p>${text}</p>]]></description></item>`,
      )
      .join("")}</channel></rss>`,
  Atom: (entries) =>
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>${entries
      .map(
        ([link, title, text]) =>
          `<entry><title>${title}</title><link rel="self" href="/x"/><link href="${link}"/><content type="html">&lt;p&gt;${text}</content></entry>`,
      )
      .join("")}</feed>`,
};
const served = (body) => ({ headers: { "content-type": "application/xml" }, body });
const SPA = ["http://shop.test/spa", "A new spa", "It opens in May."];
const BAR = ["http://shop.test/bar", "Our bar", "Open late."];
const DOGS = ["http://blog.test/dogs", "Dogs &amp; cats", "They are welcome."];

test.each(Object.entries(FORMATS))(
  "a watched %s feed tells of new and edited entries, and not of old ones that drop out",
  async (_, feed) => {
    const site = await watch({ "/feed": served(feed([SPA, BAR])) }, { url: "http://shop.test/feed" });
    await site.run();
    const { news } = await site.run({ "/feed": served(feed([DOGS, SPA.with(2, "It opens in June.")])) });
    expect(news).toEqual({
      added: [{ url: DOGS[0], title: "Dogs & cats" }],
      changed: [expect.objectContaining({ url: SPA[0], added: ["It opens in June."] })],
    });
    expect((await site.run()).news).toEqual({});
    expect(site.asked()).toEqual(["/robots.txt", "/feed"]);
  },
);

test("entries that all link to one page are told apart", async () => {
  const releases = (...names) =>
    served(FORMATS.RSS(names.map((name) => ["http://shop.test/log", name, `All about ${name}`])));
  const site = await watch({ "/feed": releases("Birch", "Alder") }, { url: "http://shop.test/feed" });
  await site.run();
  expect((await site.run({ "/feed": releases("Cedar", "Birch") })).news).toEqual({
    added: [expect.objectContaining({ title: "Cedar" })],
  });
});

test("a site's feed leads to pages that nothing links to", async () => {
  const home = `<link rel=alternate type="application/rss+xml" href="/feed">${page("Home")}`;
  const site = await watch({
    "/": home,
    "/feed": served(FORMATS.RSS([SPA])),
    "/spa": page("Spa"),
    "/bar": page("Bar"),
  });
  expect(paths((await site.run()).pages)).toEqual(["/", "/spa"]);
  expect(paths((await site.run({ "/feed": served(FORMATS.RSS([BAR, SPA])) })).news.added)).toEqual(["/bar"]);
});
