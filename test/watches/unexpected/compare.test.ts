import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NotFoundError } from "../../../lib/core/errors.ts";
import { knownSchema, unexpectedSchema } from "../../../lib/watches/pages/report.ts";
import { Comparison } from "../../../lib/watches/unexpected/compare.ts";
import { mineConcepts, SupportCounter } from "../../../lib/watches/unexpected/concepts.ts";
import { SHOP, site } from "../pages/made-up.ts";

const RIVAL = "https://rival.test";
const rival = (html: Record<string, string>, rest = {}) => site(html, rest, RIVAL);
const termsOf = (ours: string, theirs: string) =>
  new Comparison(site({ "/": ours }), rival({ "/": theirs }))
    .unexpected()
    .terms.map(({ term }) => term)
    .sort();

it("scores terms and pages as the paper defines", () => {
  const comparison = new Comparison(
    site({ "/": "kayak kayak kayak kayak tour tour" }),
    rival({ "/": "tour tour tour tour kayak kayak glacier" }),
  );
  const terms = [
    { term: "glacier", score: 1 },
    { term: "tour", score: 0.5 },
  ];
  expect(unexpectedSchema.parse(comparison.unexpected())).toMatchObject({ terms, pages: [{ score: 0.5, terms }] });
  expect(comparison.pair("/", "/").terms).toEqual(terms);
  expect(comparison.unexpected().pages[0].closest?.similarity).toBeCloseTo(16 / Math.sqrt(20 * 21));
});

it("does not take the subject of a small site's titles for its name", () => {
  const titled = (title) => `<title>${title} | Nordic</title><h1>${title}</h1><p>Nordic guides.</p>`;
  const theirs = rival({ "/": titled("Welcome"), "/a": titled("Glacier walks"), "/b": titled("Glacier camps") });
  const terms = new Comparison(site({ "/": "kayak" }), theirs).unexpected().terms.map(({ term }) => term);
  expect([terms.includes("glacier"), terms.includes("nordic")]).toEqual([true, false]);
});

it("measures likeness by the cosine of tf × idf, or of tf where that is all zero", () => {
  const comparison = new Comparison(
    site({ "/": "kayak kayak tour" }),
    rival({ "/a": "kayak sauna", "/b": "tour", "/c": "sauna" }),
  );
  const found = comparison.corresponding(`${SHOP}/`).map(({ theirs, similarity }) => [theirs.url, similarity]);
  expect(found).toEqual([
    [`${RIVAL}/a`, expect.closeTo(2 / Math.sqrt(10))],
    [`${RIVAL}/b`, expect.closeTo(1 / Math.sqrt(5))],
  ]);
  expect(new Comparison(site({ "/": "kayak" }), rival({ "/": "kayak" })).pair("/", "/").similarity).toBe(1);
  expect(() => comparison.corresponding("/nowhere")).toThrow(NotFoundError);
});

describe("terms", () => {
  it("are stemmed, and shown as most often written", () => {
    expect(termsOf("kayaking Wi-Fi", "Kayaks, WiFi, the glacier's walks: walk, walks")).toEqual(["glacier", "walks"]);
  });

  it("leave out menus, code, dates, versions and addresses", () => {
    const theirs = `<nav><a href=/g>Gallery</a></nav><pre>import sled</pre>
      <p>Sauna on Monday 3 March, v2.1.0 getValue() max_size ski.lift.speed https://a.test/trail</p>`;
    expect(termsOf("kayak", theirs)).toEqual(["sauna"]);
  });

  it("include names with capitals, dots and digits inside", () => {
    const theirs = "<p>PlayStation, macOS (Booking.com), 5G, 4K, B2B and iPhone, for $5K at 9AM with 8GB</p>";
    expect(termsOf("kayak", theirs)).toEqual(["4k", "5g", "b2b", "booking.com", "iphone", "macos", "playstation"]);
    const known = knownSchema.parse({ terms: ["5g", "booking.com", "macos"] });
    const { terms } = new Comparison(site({ "/": "kayak" }), rival({ "/": theirs }), known).unexpected();
    expect(terms.map(({ term }) => term).sort()).toEqual(["4k", "b2b", "iphone", "playstation"]);
  });

  it("leave out names that the site uses as code, and sample data in a table's cells", () => {
    const theirs = `<p>Sauna TopologyBuilder</p><pre>new TopologyBuilder()</pre>
      <table><tr><td>Towels<td><code>alice</code><td><code>wonderland</code></table>`;
    expect(termsOf("kayak", theirs)).toEqual(["sauna", "towels"]);
  });

  it("come first when they are new, and then when they stand in a heading", () => {
    const pages = { "/": "<h2>Glacier</h2><p>Towels, towels and towels.</p>" };
    const later = rival({ ...pages, "/spa": "<p>Sauna, sauna.</p>" });
    const { terms } = new Comparison(site({ "/": "kayak" }), later).unexpected({ previous: rival(pages) });
    expect(terms).toMatchObject(["sauna", "glacier", "towels"].map((term) => ({ term, score: 1 })));
  });

  it("leave out the rival's name, but not what it sells", () => {
    const html = (text: string) => `<title>Bergly Glacier Lodge</title><p>Bergly has ${text}</p>`;
    const { terms } = new Comparison(
      site({ "/": "kayak" }),
      rival({ "/": html("a glacier"), "/a": html("glacier saunas") }),
    ).unexpected();
    expect(terms.map(({ term }) => term).sort()).toEqual(["glacier", "saunas"]);
  });

  it("leave out a name that only the home page's title gives", () => {
    const theirs = rival({
      "/": "<title>Marine Palace</title><p>Marine Palace has a sauna",
      "/a": "<title>Spa</title><footer>The Marine Palace</footer><p>sauna",
    });
    expect(new Comparison(site({ "/": "kayak" }), theirs).unexpected().terms).toMatchObject([{ term: "sauna" }]);
  });

  it("leave out translations and privacy policies", () => {
    const theirs = rival({
      "/": "<html lang=en>sauna",
      "/de": "<html lang=de>Gletscher",
      "/privacy-policy": "processor",
    });
    expect(new Comparison(site({ "/": "kayak" }), theirs).unexpected().terms).toMatchObject([{ term: "sauna" }]);
  });

  it("may be named like members of an object", () => {
    expect(termsOf("kayak", "constructor __proto__ prototype")).toEqual(["constructor", "prototype"]);
  });
});

describe("two inns", () => {
  const ours = site({
    "/": '<p>Rooms by the fjord.</p><a href="https://www.maps.example/inn/">Map</a>',
    "/tours": "<p>Kayak tours leave at dawn. Our kayak tours suit children.</p>",
  });
  const pages = {
    "/": '<p>Rooms by the fjord.</p><a href="http://maps.example/inn?utm_source=x">Map</a><a href="/go">Book</a>',
    "/stub": "<p>Zeppelin</p>",
    "/tours": `<p>Kayak tours leave at noon. Kayak tours cost extra. A guided glacier walk starts early.
      Crampons come with the guided glacier walk. Ropes, helmets and lunch too.</p>
      <a href="https://a.guides.example/1">1</a><a href="https://b.guides.example/2">2</a>
      <a href="https://blog.rival.test/">3</a><a href="https://social.example/sharer.php?u=x">4</a>`,
  };
  const theirs = rival(pages, { redirects: [{ from: `${RIVAL}/go`, to: "https://booking.example/r" }] });

  it("put a full page above a stub, beside our closest", () => {
    const [first, second] = new Comparison(ours, theirs).unexpected().pages;
    expect(first).toMatchObject({ url: `${RIVAL}/tours`, closest: { url: `${SHOP}/tours` } });
    expect(second).toMatchObject({ url: `${RIVAL}/stub`, score: 1, closest: null });
  });

  it("show the largest concept that we lack, and rank pages by concepts", () => {
    const { pages: ranked } = new Comparison(ours, theirs).unexpected({ rankBy: "concepts" });
    const concepts = [
      { terms: ["guided", "glacier", "walk"], score: 1, example: "A guided glacier walk starts early." },
    ];
    expect(ranked).toMatchObject([{ conceptScore: 0.8, concepts }]);
  });

  it("group by site the outgoing links that we lack", () => {
    expect(new Comparison(ours, theirs).unexpected().links).toEqual([
      { site: "guides.example", urls: ["https://a.guides.example/1", "https://b.guides.example/2"], pages: 1 },
      { site: "booking.example", urls: ["https://booking.example/r"], pages: 1 },
    ]);
  });

  it("never report what is marked as known", () => {
    const known = knownSchema.parse({
      terms: ["Crampon"],
      concepts: ["walks guided glacier"],
      pages: [`${RIVAL}/stub/`],
      links: ["guides.example", "https://booking.example/r"],
    });
    const found = new Comparison(ours, theirs, known).unexpected();
    expect(found).toMatchObject({ pages: [{ url: `${RIVAL}/tours`, concepts: [] }], links: [] });
    expect(JSON.stringify(found)).not.toContain("crampons");
  });

  it("mark what is new since the last run, even past the limit", () => {
    const later = rival(
      { ...pages, "/spa": '<p>Sauna, sauna.</p><a href="https://spa.example/"></a>' },
      { redirects: theirs.redirects },
    );
    const { terms, pages: listed, links } = new Comparison(ours, later).unexpected({ previous: theirs, limit: 1 });
    expect([terms, listed, links].map((items) => items.filter((item) => item.new))).toMatchObject([
      [{ term: "sauna" }],
      [{ url: `${RIVAL}/spa` }],
      [{ site: "spa.example" }],
    ]);
    expect(JSON.stringify(new Comparison(ours, theirs).unexpected({ previous: theirs }))).not.toContain('"new"');
  });

  it("compare with a site that has no pages", () => {
    expect(new Comparison(ours, rival({})).unexpected()).toEqual({ terms: [], pages: [], links: [] });
    expect(new Comparison(site({}), theirs).unexpected().pages[0].closest).toBeNull();
  });
});

describe("Apriori", () => {
  it("finds the sets that trying every subset finds", () => {
    const subsets = Array.from({ length: 64 }, (_, bits) => [0, 1, 2, 3, 4, 5].filter((term) => bits & (1 << term)));
    fc.assert(
      fc.property(fc.array(fc.shuffledSubarray([0, 1, 2, 3, 4, 5]), { maxLength: 20 }), (rows) => {
        const support = (set: number[]) => rows.filter((row) => set.every((term) => row.includes(term))).length;
        const isConfident = (set: number[]) =>
          subsets.some(
            (left) =>
              left.length > 0 &&
              left.length < set.length &&
              left.every((term) => set.includes(term)) &&
              support(set) >= 0.5 * support(left),
          );
        const expected = subsets.filter(
          (set) => set.length >= 2 && set.length <= 4 && support(set) >= 2 && isConfident(set),
        );
        const sentences = rows.map((terms) => ({ text: "", terms }));
        expect(
          mineConcepts(sentences)
            .map(({ terms }) => terms)
            .sort(),
        ).toEqual(expected.sort());
        const counter = new SupportCounter(expected).count(sentences);
        expect(expected.map((set) => counter.supportOf(set))).toEqual(expected.map(support));
      }),
      { seed: 1 },
    );
  });

  it("stays small on long sentences that are nearly alike", () => {
    const terms = [...Array(300).keys()];
    expect(mineConcepts(Array(50).fill({ text: "", terms })).length).toBeLessThanOrEqual(300);
  });
});
