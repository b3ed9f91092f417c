import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readPage } from "../../../lib/watches/crawler/read-page.ts";
import { openCrawl, packCrawl } from "../../../lib/watches/pages/crawl.ts";
import { ignoreRulesSchema } from "../../../lib/watches/pages/ignore.ts";
import { CODE, MAIN } from "../../../lib/watches/pages/page.ts";
import { crawlOf, page, SHOP } from "../pages/made-up.ts";

const mainOf = (html: string) => {
  const { blocks, roles } = page(html);
  return blocks.filter((_, at) => roles[at] & MAIN);
};
const MENU = '<nav><a href="/">Home</a> <a href="/rooms">Rooms</a></nav>';
const PROSE = "<p>The inn stands at the head of the fjord, an hour by boat from the nearest road.</p>";

describe("text", () => {
  it("comes in blocks, with a table's row as one", () => {
    const html = "<h1>Fish &amp; <b>chi</b>ps</h1>loose<br>line<br><br>next<table><tr><td>Cod<td>€9</table>";
    expect(page(html).blocks).toEqual(["Fish & chips", "loose line", "next", "Cod | €9"]);
  });

  it("leaves out what a reader never sees, and keeps closed tabs", () => {
    const html = `<script>a</script><style>b</style><p hidden>c<div style="display: none">d</div><template>e</template>
      <svg><title>f</title></svg><!-- g --><div role=tabpanel hidden>Sizes</div>`;
    expect(page(html)).toMatchObject({ blocks: ["Sizes"], title: "" });
  });

  it.each([
    ['<meta charset="windows-1252">', undefined],
    ["", 'text/html; charset="ISO-8859-1"'],
  ])("is decoded as declared by %j and %j", (meta, contentType) => {
    const bytes = Buffer.from(`${meta}<p>Cr\xe8me 5 \x80</p>`, "latin1");
    expect(readPage({ url: SHOP, bytes, contentType }).blocks).toEqual(["Crème 5 €"]);
  });

  it("is read under an unknown charset", () => {
    expect(page('<meta charset="banana"><p>Hi')).toMatchObject({ blocks: ["Hi"], condition: "ok" });
  });

  it("is read under 100,000 open tags", () => {
    expect(page(`${"<div><b>".repeat(50_000)}deep${"</i>".repeat(50_000)}`).blocks).toEqual(["deep"]);
  });

  it("keeps at most 30 marks on a letter", () => {
    expect(page(`x${"\u0301\u0323".repeat(1_000)}`).blocks[0]).toHaveLength(31);
  });

  it("is marked where it is code", () => {
    expect(
      page("<pre>x = 1</pre><p><code>y()</code></p><p>Call <code>z</code></p>").roles.map((role) => role & CODE),
    ).toEqual([CODE, CODE, 0]);
  });
});

describe("main content", () => {
  it("leaves out menus, banners and footers", () => {
    const html = `${MENU}<div class="cookieBanner">We use cookies</div><h1>The inn</h1>${PROSE}<footer>Call us</footer>`;
    expect(mainOf(html)).toEqual(["The inn", page(PROSE).blocks[0]]);
  });

  it("holds price tables, linked product cards and a restaurant's menu", () => {
    const html = `${MENU}<div>${PROSE.repeat(40)}</div><table><tr><td>Double<td>€120</table>`;
    expect(mainOf(html)).toContain("Double | €120");
    expect(mainOf(`${MENU}<ul><li><a href=/m><div>Blue mug</div><div>$9</div></a></ul>${PROSE}`)).toContain("Blue mug");
    expect(mainOf(`${MENU}${PROSE}<ul class=menu><li>Fish soup</ul>`)).toContain("Fish soup");
  });
});

it("reads links against the base, and what robots are told", () => {
  const html = `<base href="/en/"><link rel=canonical href=home><meta name=ROBOTS content="NoIndex, follow">
    <meta http-equiv=refresh content="0; URL='/new'"><a href="a?x=1&amp;copy=2#top">a</a>
    <a href="//far.test" rel=nofollow>b</a><a href="mailto:a@b.test">c</a><a href="http://[">d</a>`;
  expect(page(html)).toMatchObject({
    links: [`${SHOP}/en/a?x=1&copy=2`, "https://far.test/"],
    nofollowLinks: ["https://far.test/"],
    canonical: `${SHOP}/en/home`,
    refresh: `${SHOP}/new`,
    noindex: true,
    nofollow: false,
  });
});

it.each([
  ["gone", "<h1>We can't find that</h1>"],
  ["gone", `<title>404 | Shop</title>${MENU}<p>Try the search.</p>`],
  ["gone", `${MENU}<h1>Oops!</h1><p>The page you’re looking for doesn’t exist.</p>`],
  ["gone", "<p>This listing has been removed.</p>"],
  ["gone", "<h1>Plans</h1><p>Sorry, this page no longer exists.</p>"],
  ["gone", "<h2>Seite nicht gefunden</h2>"],
  ["gone", `<h1>Page not found</h1>${PROSE.repeat(12)}`],
  ["ok", `<h1>How to fix: page not found</h1>${PROSE.repeat(12)}`],
  ["ok", "<h1>How to fix a page that was not found</h1><p>Check the address.</p>"],
  ["ok", "<h1>Room 404</h1><p>A corner room.</p>"],
  ["ok", "<h1>Lost and found</h1><p>Can't find it? Ask at the desk.</p>"],
  ["ok", "<h1>Blue mug</h1><p>This product is no longer available in red.</p>"],
  ["ok", "<h1>Spa</h1><p>The pool is down for maintenance in May.</p>"],
  ["ok", "<h1>Contact</h1><p>Write to us.</p><label>Confirm you are human</label>"],
  ["ok", "<p>The pool is down for maintenance in May.</p>"],
  ["ok", '<img src="poster.png">'],
  ["ok", `<noscript>${PROSE}</noscript>`],
  ["challenge", "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>"],
  ["challenge", "<h1>Please verify you are a human</h1>"],
  ["challenge", "<h1>shop.test</h1><h2>Checking if the site connection is secure</h2>"],
  ["outage", "<h1>We'll be back soon</h1>"],
  ["outage", "<h1>Down for maintenance</h1>"],
  ["outage", "<h1>Shop</h1><p>Our site is down for scheduled maintenance.</p>"],
  ["empty", ""],
  ["empty", "<html><head><title>Shop</title></head><body> </body></html>"],
  ["needs-browser", "<div id=app></div><noscript>Turn on scripts</noscript>"],
  ["needs-browser", "<div id=app></div><noscript>This shop won't work like this.</noscript><script src=a.js></script>"],
  ["needs-browser", `${MENU}<div id=root></div><script src=app.js></script>`],
  ["needs-browser", "<div>Loading…</div><script src=app.js></script>"],
])("finds the condition %s in %s", (condition, html) => {
  expect(page(html).condition).toBe(condition);
});

describe("ignore rules", () => {
  it("take out elements and text", () => {
    const rules = ignoreRulesSchema.parse({
      selectors: ["[data-ad], #news > p:first-child"],
      text: [String.raw`ref \d+`],
    });
    const html = "<p data-ad>Buy</p><div id=news><p>One<p>Two REF 12 left</div><p>ref 9</p>";
    expect(page(html, "/", rules).blocks).toEqual(["Two left"]);
  });

  it.each([
    [{ selectors: ["div["] }, "not a usable CSS selector"],
    [{ selectors: ["p:shiny"] }, "not a usable CSS selector"],
    [{ text: ["(open"] }, "not a usable pattern"],
    [{ text: ["a{1000}b{1000}c{1000}"] }, "repeats too much"],
  ])("are refused with a reason: %j", (rules, reason) => {
    expect(ignoreRulesSchema.safeParse(rules).error?.issues[0].message).toContain(reason);
  });
});

it("reads any tag soup into a page that survives packing", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "<p>",
      "</p>",
      "<td>",
      "<svg>",
      "<a href=x>",
      "<form>",
      "<br>",
      "&#xd800;",
      "<p itemprop=__proto__ itemscope>",
      "<constructor>",
    ),
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  const soup = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(soup, { maxLength: 4 }), (soups) => {
      const crawl = crawlOf(soups.map((html, at) => ({ ...page(html, `/${at}`), etag: "1" })));
      expect(openCrawl(packCrawl(crawl))).toEqual(crawl);
    }),
    { seed: 1 },
  );
});

it.each([
  ["Windows-1252, undeclared", "text/html", Buffer.from("<p>Cr\xe8me 5 \x80", "latin1")],
  ["Windows-1252, declared as UTF-8", "text/html; charset=utf-8", Buffer.from("<p>Cr\xe8me 5 \x80", "latin1")],
  [
    "Latin-9, declared late",
    "text/html",
    Buffer.from(`<!--${" ".repeat(2000)}--><meta charset=iso-8859-15><p>Cr\xe8me 5 \xa4`, "latin1"),
  ],
  ["UTF-8 with a stray byte", "text/html", Buffer.concat([Buffer.from("<p>Crème 5 €<!--"), Buffer.of(0xe9)])],
])("reads text in %s", (_, contentType, bytes) => {
  expect(readPage({ url: "https://shop.test/", bytes, contentType }).blocks).toEqual(["Crème 5 €"]);
});
