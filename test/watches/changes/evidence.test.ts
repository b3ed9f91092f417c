import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withChurn } from "../../../lib/watches/changes/churn.ts";
import { readPage } from "../../../lib/watches/crawler/read-page.ts";
import { PICTURE } from "../../../lib/watches/pages/page.ts";
import { crawlOf, linkedData, page, runs, SHOP, site } from "../pages/made-up.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
/** A Monday. */
const START = Date.UTC(2027, 4, 3, 9, 21, 40);

const fetched = (html, fetchedAt) => crawlOf([readPage({ url: `${SHOP}/`, bytes: Buffer.from(html), fetchedAt })]);
const across = (elapsed, before, after) => runs(fetched(before, START), fetched(after, START + elapsed))[0];
const versions = (...texts) => runs(...texts.map((text) => site({ "/": `<p>Welcome</p>${text}<p>Bye</p>` })));
const told = (changes) =>
  changes.map(({ changed }) => changed && (changed[0].note?.match(/alternates|run after run/)[0] ?? "edit"));

describe("the clock", () => {
  it.each([
    [5 * MINUTE, "Oslo 11:21", "Oslo 11:26"],
    [3 * HOUR, "Mumbai 2:51 pm", "Mumbai 5:51 pm"],
    [8_000, "12:00:01", "12:00:09"],
    [HOUR, "Only 05:10:00 to buy", "Only 04:10:00 to buy"],
    [DAY, "Monday 3 May 2027", "Tuesday 4 May 2027"],
    [DAY + HOUR, "Built 2027-05-03T09:21:40Z", "Built 2027-05-04T10:21:40Z"],
    [30 * DAY, "<html lang=de>Montag, 3. Mai 2027", "<html lang=de>Mittwoch, 2. Juni 2027"],
    [DAY, "Rates for 05/03/2027", "Rates for 05/04/2027"],
    [2 * HOUR, "Sale ends in 3 hours", "Sale ends in 45 minutes"],
    [DAY, "12 days left", "11 days left"],
    [DAY, "Reviewed 2 years ago", "Reviewed 3 years ago"],
    [DAY, "Open today (Monday)", "Open today (Tuesday)"],
    [DAY, "Sale: 03d 04h 10m", "Sale: 02d 04h 10m"],
    [DAY, "Someone booked this very room 40 minutes ago", "Someone booked this very room 3 hours ago"],
    [DAY, "We last checked these rates 2 days ago", "We last checked these rates 3 days ago"],
  ])("explains, after %d ms, %j to %j", (elapsed, before, after) => {
    expect(across(elapsed, before, after)).toEqual({});
  });

  it.each([
    ["Your voucher expires in 24 months", "Your voucher expires in 6 months"],
    ["The trial ends in 30 days", "The trial ends in 7 days"],
    ["Includes 10,000 views a month", "Includes 2,000 views a month"],
    ["Up to 50 users online", "Up to 10 users online"],
    ["Ferry to Oslo 14:06", "Ferry to Oslo 17:36"],
    ["Ferry to Oslo 14:06", "Ferry to Oslo 14:07"],
    ["Course record 2:03:59", "Course record 2:01:39"],
    ["Delivery in 3 days", "Delivery in 2 days"],
    ["3 May 2027", "9 May 2027"],
    ["Rooms are checked at 10:00", "Rooms are checked at 12:00"],
    ["Renovated 5 years ago", "Renovated 2 years ago"],
    ["We refund orders placed up to 30 days ago", "We refund orders placed up to 7 days ago"],
    ["Bookings made 2 hours ago or more are final", "Bookings made 48 hours ago or more are final"],
    ["Vous avez commandé il y a 30 jours ? Retour gratuit", "Vous avez commandé il y a 14 jours ? Retour gratuit"],
    ["The time is 15:00 for check-in", "The time is 16:00 for check-in"],
    ["Updated Monday each week", "Updated Friday each week"],
  ])("does not explain %j to %j", (before, after) => {
    for (const elapsed of [2_000, DAY]) {
      expect(across(elapsed, before, after).changed).toMatchObject([{ removed: [before], added: [after] }]);
    }
  });

  it("does not explain tomorrow's date a moment later", () => {
    expect(across(2_000, "Offer ends 3 May", "Offer ends 4 May")).toHaveProperty("changed");
  });

  it("explains a true clock in any time zone, and never the price beside it", () => {
    const zones = fc.constantFrom("UTC", "Asia/Kolkata", "America/Los_Angeles", "Pacific/Kiritimati");
    const locales = fc.constantFrom("en-US", "en-GB", "de", "fr", "es");
    fc.assert(
      fc.property(zones, locales, fc.integer({ min: 0, max: 40 * DAY }), (timeZone, locale, elapsed) => {
        const options = { timeZone, dateStyle: "full", timeStyle: "short" } as const;
        const at = (time, price) =>
          `<html lang=${locale}><p>${new Date(time).toLocaleString(locale, options)}: mugs €${price}`;
        expect(across(elapsed, at(START, 8), at(START + elapsed, 8))).toEqual({});
        expect(across(elapsed, at(START, 8), at(START + elapsed, 9))).not.toEqual({});
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe("earlier runs", () => {
  const [a, b] = ["<h2>Fresh every day</h2>", "<h2>Baked this morning</h2>"];

  it.each([
    [a, b],
    ["", b],
  ])("show once that %j and %j alternate", (first, second) => {
    expect(told(versions(first, second, first, second, first))).toEqual(["edit", "alternates", undefined, undefined]);
  });

  it("do not hide a third version, nor the one that stays", () => {
    expect(told(versions(a, b, a, b, "<h2>Closing down</h2>")).at(-1)).toBe("edit");
    const changes = versions(a, b, a, b, b, b, b, b).slice(2);
    expect(changes.flatMap(({ changed }) => changed?.[0].added ?? [])).toEqual(["Baked this morning"]);
  });

  it.each([
    ["From €8", "From €9"],
    ["10% off", "20% off"],
    ["In stock", "Sold out"],
  ])("never hide %j and %j", (first, second) => {
    expect(versions(first, second, first, second, first)).not.toContainEqual({});
  });

  it("show a counter, and leave the numbers beside it watched", () => {
    const line = (views, days = 30) => `${views} views. Returns within ${days} days`;
    const changes = versions(line(10), line(14), line(19), line(25), line(31), line(40, 14));
    expect(told(changes)).toEqual(["edit", "edit", "run after run", undefined, "edit"]);
  });

  it("show a date that rolls", () => {
    const days = ["Thu 6", "Fri 7", "Sat 8", "Sun 9", "Mon 10"].map((day) => `Arrives by ${day} May`);
    expect(told(versions(...days)).slice(2)).toEqual(["run after run", undefined]);
  });
});

it("a banner's new image is an edit, and a new address for the same one is none", () => {
  const banner = (file, alt) => `<a href="/sale"><img src="${file}" alt="${alt}"></a>`;
  const [same, other] = versions(
    banner("a.jpg", "Summer sale"),
    banner("a.9f3.webp", "Summer sale"),
    banner("b.jpg", "Winter sale"),
  );
  expect([same, other]).toMatchObject([{}, { changed: [{ removed: ["Summer sale"], added: ["Winter sale"] }] }]);
  expect(same).toEqual({});
});

it.each([(name) => `<span><svg aria-label="${name}"></svg></span>`, (name) => `<svg><title>${name}</title></svg>`])(
  "a drawn tick that turns into a cross is an edit (%#)",
  (icon) => {
    const plans = (name) => `<table><tr><td>Phone support<td>${icon("Included")}<td>${icon(name)}</table>`;
    expect(versions(plans("Included"), plans("Not included"))[0].changed[0].added).toEqual([
      "Phone support: Not included",
    ]);
  },
);

describe("a listing", () => {
  const NAMES = "ash birch cedar elm fir hazel larch maple oak pine rowan willow yew".split(" ");
  const entry = (name) => `<h3>The ${name} bowl</h3><p>${(name.length % 3) + 1} sizes</p><p>Add to basket</p>`;
  const listing = (names, pathOf) =>
    site(
      Object.fromEntries(
        Array.from({ length: Math.ceil(names.length / 3) }, (_, at) => [
          pathOf(at + 1),
          `<h1>Bowls</h1>${names
            .slice(3 * at, 3 * at + 3)
            .map(entry)
            .join("")}<footer>Call us</footer>`,
        ]),
      ),
      { gone: [SHOP + pathOf(Math.ceil(names.length / 3) + 1)] },
    );

  describe.each([(n) => (n > 1 ? `/shop?page=${n}` : "/shop"), (n) => `/shop/page/${n}/`, (n) => `/shop/${n}`])(
    "%#",
    (pathOf) => {
      it.each([11, 12])("of %d entries gains one and loses it, in one edit each", (count) => {
        const names = NAMES.slice(0, count);
        const [gained, lost] = runs(...[names, ["walnut", ...names], names].map((all) => listing(all, pathOf)));
        expect([Object.keys(gained), Object.keys(lost)]).toEqual([["changed"], ["changed"]]);
        expect(gained.changed).toMatchObject([{ added: expect.arrayContaining(["The walnut bowl"]), removed: [] }]);
        expect(lost.changed).toMatchObject([{ removed: expect.arrayContaining(["The walnut bowl"]), added: [] }]);
      });
    },
  );

  it("is not two plans between which a feature moves", () => {
    const plans = (basic, pro) => site({ "/plans/1": `<h1>Basic</h1>${basic}`, "/plans/2": `<h1>Pro</h1>${pro}` });
    expect(runs(plans("<p>Phone support", ""), plans("", "<p>Phone support"))[0].changed).toHaveLength(2);
  });

  it("follows an offer to the next page", () => {
    const offers = (...pairs) =>
      `<h1>Bowls</h1>${linkedData(pairs.map(([name, price]) => ({ "@type": "Product", name, offers: { price } })))}`;
    const [changes] = runs(
      site({ "/shop": offers(["Ash", 5], ["Elm", 6]), "/shop?page=2": offers(["Fir", 7]) }),
      site({ "/shop": offers(["Oak", 9], ["Ash", 5]), "/shop?page=2": offers(["Elm", 8], ["Fir", 7]) }),
    );
    expect(Object.keys(changes)).toEqual(["prices", "newOffers"]);
    expect(changes).toMatchObject({
      prices: [{ name: "Elm", from: 6, to: 8 }],
      newOffers: [{ name: "Oak", price: 9 }],
    });
  });
});

describe("a new page", () => {
  const POSTS = ["Glazing basics", "Our first kiln", "Clay from Devon", "Winter hours", "Raku weekend"];
  const blog = (count, { labelled = true, phone = 111 } = {}) => {
    const link = (at, text = POSTS[at]) => (at >= 0 && at < count ? `<a href="/${at}">${text}</a>` : "");
    const neighbour = (at, label) => (link(at) ? `<p>${labelled ? `${label}: ${link(at)}` : link(at, label)}</p>` : "");
    const recent = [1, 2, 3].map((back) => `<li>${link(count - back)}</li>`).join("");
    const post = (at) =>
      `<title>${POSTS[at]} | Pottery</title><h1>${POSTS[at]}</h1><p>Some notes from week ${at} in the studio.</p>
      ${neighbour(at - 1, "Previous")}${neighbour(at + 1, "Next")}<aside><ul>${recent}</ul></aside><footer>Call ${phone}</footer>`;
    return site(Object.fromEntries(POSTS.slice(0, count).map((_, at) => [`/${at}`, post(at)])));
  };

  it.each([true, false])("is all that its neighbours' links and a sidebar report (%#)", (labelled) => {
    expect(runs(blog(4, { labelled }), blog(5, { labelled }))).toEqual([
      { added: [{ url: `${SHOP}/4`, title: "Raku weekend | Pottery" }] },
    ]);
  });

  it("hides no edit that shares words with its title, nor other links that go", () => {
    const release = (version) => `<title>Kiln ${version} released</title><p>Notes on ${version}.</p>`;
    const home = (version, ...guides) =>
      `<p>The current release is ${version}</p><a href="/${version}"></a>${guides.map((name) => `<p><a href="/${name}">${name} guide</a></p>`).join("")}`;
    const rest = { "/2.7": release(2.7), "/Raku": "<h1>Raku guide</h1>", "/Slip": "<h1>Slip guide</h1>" };
    const [{ changed }] = runs(
      site({ "/": home(2.7, "Raku", "Slip"), ...rest }),
      site({ "/": home(2.8), "/2.8": release(2.8), ...rest }),
    );
    expect(changed).toMatchObject([{ removed: ["The current release is 2.7", "Raku guide", "Slip guide"] }]);
  });

  it("hides no other edit of the template", () => {
    expect(runs(blog(4), blog(5, { phone: 222 }))[0].siteWide).toMatchObject([{ added: ["Call 222"], about: "menus" }]);
  });
});

it("puts edits with figures before other text, and menus last", () => {
  const shop = (hours, motto, menu) =>
    site({
      "/a": `<p>Welcome to our shop.</p><footer>${menu}</footer>`,
      "/b": `<p>${motto}</p>`,
      "/c": `<p>${motto} Really.</p><p>Open ${hours} days a week</p>`,
    });
  const [{ changed }] = runs(shop(5, "We love clay.", "Jobs"), shop(7, "We adore clay.", "Careers"));
  expect(changed.map(({ about, added }) => [about, added[0]])).toEqual([
    ["figures", "Open 7 days a week"],
    ["text", "We adore clay."],
    ["menus", "Careers"],
  ]);
});

it("does not fold away terms that a footer states", () => {
  const footer = (days) => `<footer>Free returns within ${days} days</footer>`;
  expect(versions(footer(30), footer(14))[0].changed).toMatchObject([{ about: "figures" }]);
});

describe("offers", () => {
  const product = (offers, text = "") =>
    `<p>A mug. ${text}</p>${offers ? linkedData({ "@type": "Product", name: "mug", offers }) : ""}`;
  const history = (...pages) => runs(...pages.map((html) => site({ "/": html })));

  it("are reported across currencies, with the old one named", () => {
    const [{ prices }] = history(
      product({ price: 100, priceCurrency: "USD" }),
      product({ price: 250, priceCurrency: "EUR" }),
    );
    expect(prices).toMatchObject([{ from: 100, to: 250, currency: "EUR", fromUnit: { currency: "USD" } }]);
  });

  it("are withdrawn once, and new when they return", () => {
    const changes = history(product({ price: 8 }), product(), product(), product({ price: 8 }));
    expect(changes.map(Object.keys)).toEqual([["withdrawnOffers"], [], ["newOffers"]]);
  });

  it("are not withdrawn when only their markup goes", () => {
    expect(history(...[{ price: 8 }, undefined, { price: 8 }].map((offer) => product(offer, "Yours for 8")))).toEqual([
      {},
      {},
    ]);
  });

  it("report a price once, as a price, unless its sentence says more", () => {
    const at = (price, words = "Only") => product({ price }, `${words} €${price}`);
    expect(history(at(8), at(9), at(7, "Last day:")).map(Object.keys)).toEqual([["prices"], ["changed", "prices"]]);
  });

  it("report a sale once, as a price", () => {
    const mug = (price) => `<h1>Mug</h1><p>${price}</p><button>Add to cart</button>`;
    const changes = history(mug("£55"), mug("<del>£55</del><span>Now </span><ins>£45</ins>"), mug("£55"));
    expect(changes.map(Object.keys)).toEqual([["prices"], ["prices"]]);
  });

  it.each([
    ["a copy of the list", (price) => `<p>Tea £${price}</p><p>Cake £4</p>`],
    ["a page that links to it", (price) => `<p>We pour <a href=/menu>Tea</a> for £${price} all day long.</p>`],
  ])("report a price once, though %s has it too", (_, home) => {
    const cafe = (price) => site({ "/": home(price), "/menu": `<h1>Menu</h1><p>Tea £${price}</p><p>Cake £4</p>` });
    expect(runs(cafe(2), cafe(3))).toEqual([{ prices: [expect.objectContaining({ url: `${SHOP}/menu`, to: 3 })] }]);
  });

  it("are not taken for copies on pages whose other prices differ", () => {
    const inn = (price, suite) => `<p>Twin £${price}</p><p>Suite £${suite}</p>`;
    const chain = (price) => site({ "/york": inn(price, 200), "/bath": inn(price, 240) });
    expect(runs(chain(90), chain(95))[0].prices).toHaveLength(2);
  });

  it("are no news where a second fetch shows others", () => {
    const pick = (sku) =>
      page(
        product([
          { sku: "A", price: 1 },
          { sku, price: 5 },
        ]),
      );
    expect(runs(crawlOf([withChurn(pick("B"), pick("C"))]), crawlOf([withChurn(pick("D"), pick("E"))]))).toEqual([{}]);
  });
});

describe("a page that is read in a new way", () => {
  /** As release 0.1.0 stored it. */
  const older = (html, rest = {}) => {
    const { blocks, roles, ...others } = page(html);
    const isText = (_, at) => !(roles[at] & PICTURE);
    return crawlOf([
      {
        ...others,
        blocks: blocks.filter(isText),
        roles: roles.filter(isText),
        reader: undefined,
        fingerprint: "",
        ...rest,
      },
    ]);
  };

  it("has not changed for its images, offers, clocks or encoding", () => {
    const html = (word, time) =>
      `<p>${word}</p><p>Oslo ${time}</p><img alt="Our kiln">${linkedData([
        { sku: "a", price: 1.799 },
        { sku: "b", price: 5 },
      ])}`;
    const before = older(html("Cr\ufffdme", "08:13"), { offers: [{ sku: "a", price: 1799 }] });
    expect(runs(before, fetched(html("Crème", "11:21"), START))).toEqual([{}]);
  });

  it("still shows what the site changed", () => {
    const [{ changed }] = runs(
      older("<p>Open daily</p>"),
      site({ "/": '<p>Open daily</p><p>Pets welcome</p><img alt="A dog">' }),
    );
    expect(changed).toMatchObject([{ added: ["Pets welcome"] }]);
  });

  it("has not changed, nor gained pages, for being rendered", () => {
    const rendered = { ...page('<p>Welcome</p><p>Our shop</p><a href="/shop">Shop</a>'), rendered: true };
    expect(runs(site({ "/": "<p>Welcome</p>" }), crawlOf([rendered, page("<p>Mugs</p>", "/shop")]))).toEqual([{}]);
  });
});
