import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pageDiffers, withChurn } from "../../../lib/watches/changes/churn.ts";
import { diffCrawls } from "../../../lib/watches/changes/diff.ts";
import { wordDiff } from "../../../lib/watches/changes/word-diff.ts";
import { changesSchema } from "../../../lib/watches/pages/report.ts";
import { crawlOf, page, runs, SHOP, site } from "../pages/made-up.ts";

const paragraphs = (...texts: string[]) => texts.map((text) => `<p>${text}</p>`).join("");
const between = (before: string, after: string) => runs(site({ "/": before }), site({ "/": after }))[0];
const twice = (first: string, second: string) => crawlOf([withChurn(page(first), page(second))]);
const at = (...paths: string[]) => paths.map((path) => SHOP + path);

describe("text", () => {
  it.each([
    ["<p>Blue mug</p>", '<div class="x1"><b>Blue</b>&nbsp;  mug </div><script src="b.js"></script>'],
    ["<p>It's blue. It is big.</p>", "<p>It’s blue.</p><p>It is big.</p>"],
    [paragraphs("Mug", "€8", "Cup", "€5"), paragraphs("Cup", "€5", "Mug", "€8")],
    ["Posted 3 hours ago", "Posted a day ago"],
    ["Posted just now", "Posted 5 min ago"],
    ["Local time: 10:00", "Local time: 11:30"],
    ["It is 14:05 in Oslo", "It is 16:40 in Oslo"],
    ["Today is Monday 3 May 2027", "Today is Tuesday 4 May 2027"],
    ["Page generated 2027-05-03T10:00:00Z", "Page generated 2027-05-04T10:07:09Z"],
    ["© 2026 Shop", "© 2027 Shop"],
  ])("is unchanged from %j to %j", (before, after) => {
    expect(between(before, after)).toEqual({});
  });

  it.each([
    ["Free delivery over €14", "Free delivery over €12"],
    ["3 left", "2 left"],
    ["Check-in from 15:00", "Check-in from 14:10"],
    ["Sauna 16:00", "Sauna 17:30"],
    ["Delivery in 3 days", "Delivery in 5 days"],
    ["Offer ends 3 May 2027", "Offer ends 9 May 2027"],
    ["Founded 20 years ago", "Founded 50 years ago"],
    ["Suite with 2 views", "Suite with 3 views"],
    ["€8, updated 3 hours ago", "€9, updated 4 hours ago"],
  ])("is changed from %j to %j", (before, after) => {
    expect(between(before, after)).toMatchObject({ changed: [{ removed: [before], added: [after] }] });
  });

  it("is changed where two products trade discounts", () => {
    const { changed } = between(
      paragraphs("Mug", "€8 off", "Cup", "€5 off"),
      paragraphs("Mug", "€5 off", "Cup", "€8 off"),
    );
    expect(changed).toMatchObject([{ removed: ["€8 off", "€5 off"], added: ["€5 off", "€8 off"] }]);
  });

  it("names what a bare amount belongs to", () => {
    const { changed } = between(
      paragraphs("Mug", "Save €8", "Cup", "Save €8"),
      paragraphs("Mug", "Save €8", "Cup", "Save €7"),
    );
    const diff = [
      { kind: "same", text: "Cup: " },
      { kind: "same", text: "Save " },
      { kind: "removed", text: "€8" },
      { kind: "added", text: "€7" },
    ];
    expect(changed).toMatchObject([{ diffs: [diff] }]);
  });

  it("reports exactly the blocks that came and went", () => {
    const blocks = fc.uniqueArray(fc.stringMatching(/^[a-c]{1,2} [x-z]\.$/), { minLength: 1, maxLength: 20 });
    fc.assert(
      fc.property(blocks, blocks, (before, after) => {
        const [entry] = diffCrawls(site({ "/": paragraphs(...before) }), site({ "/": paragraphs(...after) })).changes
          .changed;
        expect(entry?.added.toSorted() ?? []).toEqual(after.filter((text) => !before.includes(text)).sort());
        expect(entry?.removed.toSorted() ?? []).toEqual(before.filter((text) => !after.includes(text)).sort());
      }),
      { seed: 1 },
    );
  });

  it("gives word diffs that spell both versions", () => {
    const text = fc
      .array(fc.constantFrom("mug", "blue", "€8.50", "é,", "杯"), { maxLength: 12 })
      .map((words) => words.join(" "));
    fc.assert(
      fc.property(text, text, (before, after) => {
        const without = (kind: string) =>
          wordDiff({ before, after })
            .map((part) => (part.kind === kind ? "" : part.text))
            .join("");
        expect([without("added"), without("removed")]).toEqual([before, after]);
      }),
      { seed: 1 },
    );
  });

  it("does not take a new or dropped ignore rule for an edit", () => {
    const rules = { selectors: [".ad"], text: [] };
    const html = (price: number) => `<p class=ad>Buy more</p><p>Mug €${price}</p>`;
    const changes = runs(crawlOf([page(html(8))]), crawlOf([page(html(9), "/", rules)]), crawlOf([page(html(9))]));
    expect(changes).toEqual([{ prices: [expect.objectContaining({ from: 8, to: 9 })] }, {}]);
    expect(changes[1]).toEqual({});
  });
});

describe("what differs on a refetch", () => {
  const home = (quote: string, visitor: number, price = 8) =>
    paragraphs("Welcome", quote, `Visitor ${visitor}: mugs €${price}`, "Bye");
  const first = twice(home("Seize the day", 1), home("Less is more", 2));

  it("is looked for only when a page differs", () => {
    expect(pageDiffers(page("<p>Mug"), page("<p class=a> Mug"))).toBe(false);
    expect(pageDiffers(page("<p>Mug"), page("<p>Cup"))).toBe(true);
  });

  it("is no change, even when a quote comes up twice", () => {
    const later = [
      twice(home("Know thyself", 8), home("Less is more", 9)),
      twice(home("Time flies", 20), home("Time flies", 21)),
      twice(home("Waste not", 30), home("Waste not", 30)),
    ];
    expect(runs(first, ...later)).toEqual([{}, {}, {}]);
  });

  it("does not hide a price in the same block", () => {
    const [{ changed }] = runs(first, twice(home("Know thyself", 8, 9), home("Time flies", 9, 9)));
    expect(changed).toMatchObject([{ added: ["Visitor 8: mugs €9"] }]);
  });

  it("does not hide a new block beside it", () => {
    const withNews = (quote: string) => home(`Pets are welcome</p><p>${quote}`, 1);
    const [{ changed }] = runs(first, twice(withNews("Know thyself"), withNews("Time flies")));
    expect(changed).toMatchObject([{ added: ["Pets are welcome"], removed: [] }]);
  });
});

describe("an edit on many pages", () => {
  const shop = (footer: string, texts: string[]) =>
    site(
      Object.fromEntries(
        texts.map((text, n) => [`/${n}`, `<h1>Item ${n}</h1><p>${text}</p><footer>${footer}</footer>`]),
      ),
    );

  it("is reported once, apart from each page's own", () => {
    const { changes } = diffCrawls(shop("Call 111", ["a", "b", "c"]), shop("Call 222", ["a", "b", "new"]));
    expect(changesSchema.parse(changes)).toMatchObject({
      siteWide: [{ removed: ["Call 111"], added: ["Call 222"], pages: 3 }],
      changed: [{ url: `${SHOP}/2`, removed: ["c"], added: ["new"] }],
    });
  });

  it("stays with each product when it is a few prices", () => {
    const [changes] = runs(shop("Call", Array(8).fill("€8")), shop("Call", Array(8).fill("€8").fill("€9", 5)));
    expect(Object.keys(changes)).toEqual(["prices"]);
    expect(changes.prices).toHaveLength(3);
  });
});

describe("pages", () => {
  const home = '<p>Home</p><a href="/a">A</a><a href="/b">B</a>';
  const full = site({ "/": home, "/a": "<p>Apples</p>", "/b": '<p>Boats</p><a href="/c">C</a>', "/c": "<p>Cats</p>" });
  const only = (...paths: string[]) => full.pages.filter(({ url }) => at(...paths).includes(url));

  it.each([
    crawlOf([], { state: "unreachable", complete: false }),
    crawlOf(only("/", "/a"), { state: "partial", failed: at("/b") }),
    crawlOf(only("/", "/b"), { state: "partial", complete: false, unfetched: at("/a") }),
  ])("are neither lost nor found through an outage or a limit (%#)", (short) => {
    expect(runs(full, short, full)).toEqual([{}, {}]);
    expect(runs(short, full)).toEqual([{}]);
  });

  it("outlast a holding page in any words", () => {
    const holding = crawlOf([{ ...page("<p>Pardon the dust</p>"), aliases: at("/a", "/b", "/c") } as never]);
    expect(runs(full, holding, full)).toEqual([{}, {}]);
    expect(diffCrawls(full, holding).status.state).toBe("unreachable");
  });

  it("show an edit made during an outage once they are back", () => {
    const edited = crawlOf([...only("/", "/b", "/c"), page("<p>Pears</p>", "/a")]);
    const [, back] = runs(full, crawlOf(only("/", "/b", "/c"), { state: "partial", failed: at("/a") }), edited);
    expect(back).toMatchObject({ changed: [{ removed: ["Apples"], added: ["Pears"] }] });
  });

  it("are added under a limit when a known page gains a link to them", () => {
    const limit = { state: "partial" as const, complete: false };
    const [{ added }] = runs(
      site({ "/": home }, limit),
      site({ "/": `${home}<a href="/new"></a>`, "/a": "A", "/new": "New" }, limit),
    );
    expect(added).toMatchObject([{ url: `${SHOP}/new` }]);
  });

  it("are removed once, and added if they return", () => {
    const without = crawlOf(only("/", "/b", "/c"), { gone: at("/a") });
    const entry = [{ url: `${SHOP}/a`, title: "" }];
    expect(runs(full, without, without, full)).toEqual([{ removed: entry }, {}, { added: entry }]);
  });

  it("are removed and added when they are all that is watched", () => {
    const [there, gone] = [crawlOf(only("/a")), crawlOf([], { gone: at("/a") })];
    expect(runs(there, gone, there).map(Object.keys)).toEqual([["removed"], ["added"]]);
  });

  it("are removed when they lead to the home page", () => {
    const [changes] = runs(
      full,
      crawlOf(only("/", "/b", "/c"), { redirects: [{ from: `${SHOP}/a`, to: `${SHOP}/` }] }),
    );
    expect(changes).toEqual({ removed: [{ url: `${SHOP}/a`, title: "" }] });
  });

  it.each([{ gone: at("/a") }, { redirects: [{ from: `${SHOP}/a`, to: `${SHOP}/fruit` }] }])("move with %j", (rest) => {
    const [changes] = runs(full, crawlOf([...only("/", "/b", "/c"), page("<p>Apples</p>", "/fruit")], rest));
    expect(changes).toEqual({ moved: [{ from: `${SHOP}/a`, to: `${SHOP}/fruit`, title: "" }] });
  });

  it("are flagged and not compared while they need a browser", () => {
    const shell = site({ "/": "<div id=app></div><noscript>Turn on scripts</noscript>" });
    expect(runs(site({ "/": home }), shell, site({ "/": home }))).toEqual([{ needsBrowser: at("/") }, {}]);
  });
});
