import { describe, expect, it } from "vitest";
import { readPage } from "../../../lib/watches/crawler/read-page.ts";
import { NO_RULES } from "../../../lib/watches/pages/ignore.ts";
import { linkedData, page } from "../pages/made-up.ts";

/** Each offer as "name: price currency/period was". */
function offersIn(html, { url = "https://shop.test/", selectors = [], ignore = NO_RULES } = {}) {
  return readPage({ url, bytes: Buffer.from(html) }, ignore, selectors).offers.map(
    ({ name, price, currency, period, was }) =>
      `${name}: ${price}${currency ? ` ${currency}` : ""}${period ? `/${period}` : ""}${was ? ` was ${was}` : ""}`,
  );
}

const each = (entries, write) => entries.map((entry) => write(...entry)).join("");
const PLANS = [
  ["Starter", 9],
  ["Team", 29],
  ["Business", 99],
];
const MONTHLY = ["Starter: 9 USD/month", "Team: 29 USD/month", "Business: 99 USD/month"];
const DISHES = [
  ["Margherita", "9,50"],
  ["Diavola", "11,00"],
  ["Tiramisù", "6,90"],
];
const IN_EUROS = ["Margherita: 9.5 EUR", "Diavola: 11 EUR", "Tiramisù: 6.9 EUR"];

describe("plans", () => {
  it.each([
    [
      "cards",
      (name, price) =>
        `<div><h3>${name}</h3><p>For you and yours</p><p>$${price}<small>/mo</small></p><ul><li>5 seats<li>$10 credit</ul><a href=/go>Buy now</a></div>`,
    ],
    [
      "cards without headings",
      (name, price) =>
        `<div><div>Most popular</div><div>${name}</div><div>All you need</div><div>$${price} per user per month</div></div>`,
    ],
    [
      "cards in pieces",
      (name, price) =>
        `<section><h2>${name}</h2><div><div>$</div><div>${price}</div><div>/ month</div></div></section>`,
    ],
    [
      "cards with the price as heading",
      (name, price) => `<div><h4>${name}</h4><h1>$${price}<small>/mo</small></h1></div>`,
    ],
    [
      "cards with the price first",
      (name, price) => `<div><p>$${price} monthly</p><h3>${name}</h3><p>Fine things</p></div>`,
    ],
    [
      "cards with a motto",
      (name, price) => `<div><h3>${name}</h3><h4>Made for ${price * 2} people</h4><p>$${price}/mo</p></div>`,
    ],
    ["cards with a footer", (name, price) => `<div><h3>${name}</h3><footer>$${price}/month</footer></div>`],
    [
      "plain headings",
      (name, price) => `<h2>${name}</h2><p>$${price} a month, billed annually</p><p>Includes support.</p>`,
    ],
    ["a list", (name, price) => `<li><b>${name}</b>: $${price}/month for up to five people</li>`],
    ["lines", (name, price) => `${name} – $${price} per month<br>`],
    ["sentences", (name, price) => `<p>${name} costs $${price} per month.</p>`],
    ["one paragraph", (name, price) => `${name} is $${price} a month. `],
    ["rows", (name, price) => `<tr><td>${name}<td>10 GB<td>USD ${price} / month`],
  ])("are read from %s", (kind, write) => {
    const body = each(PLANS, write);
    expect(
      offersIn(`<title>Acme</title><h1>Choose a plan</h1>${kind === "rows" ? `<table>${body}</table>` : body}`),
    ).toEqual(MONTHLY);
  });

  it("are read from the columns of a table", () => {
    const row = (head, write) => `<tr><th>${head}${each(PLANS, write)}`;
    const rows = [
      row("", (name) => `<th>${name}`),
      row("Price per month", (_, price) => `<td>$${price}`),
      row("Setup fee", () => "<td>$50"),
    ];
    expect(offersIn(`<table>${rows.join("")}</table>`)).toEqual(MONTHLY);
  });

  it("keep a price for each period, and may be free", () => {
    const html = "<div><h3>Free</h3><p>€0</p></div><div><h3>Pro</h3><p>€12/month</p><p>or €120/year</p></div>";
    expect(offersIn(html)).toEqual(["Free: 0 EUR", "Pro: 12 EUR/month", "Pro: 120 EUR/year"]);
  });
});

describe("menus", () => {
  it.each([
    ["leaders", (name, price) => `<p>${name} ........ ${price} €</p>`],
    ["spans", (name, price) => `<li><span>${name}</span><span>€${price}</span></li>`],
    ["terms", (name, price) => `<dt>${name}<dd>tomato, basil<dd>${price} EUR`],
    ["prices first", (name, price) => `<p>€ ${price} ${name}</p>`],
    ["a note on the currency", (name, price) => `<p>${name} ${price}</p><p>All prices in €</p>`],
  ])("are read from %s", (_, write) => {
    expect(offersIn(`<h1>Menu</h1><h2>Today</h2>${each(DISHES, write)}`)).toEqual(IN_EUROS);
  });

  it("tell dishes of one name apart by their heading", () => {
    expect(offersIn("<h2>Lunch</h2><p>Soup £5</p><h2>Dinner</h2><p>Soup £7</p>")).toEqual([
      "Lunch, Soup: 5 GBP",
      "Dinner, Soup: 7 GBP",
    ]);
  });
});

it("reads room rates by season", () => {
  const html = `<table><tr><th>Room<th>Winter<th>Summer<tr><td>Double<td>CHF 120.–<td>CHF 1'150 per night</table>`;
  expect(offersIn(html)).toEqual(["Double, Winter: 120 CHF", "Double, Summer: 1150 CHF/night"]);
});

it("keeps a hotel's rooms beside its own lowest price", () => {
  const html =
    "<title>Hotel Alma</title><h1>Hotel Alma</h1><p>From €90</p><h2>Single</h2><p>€90 per night</p><h2>Suite</h2><p>€210 per night</p>";
  expect(offersIn(html)).toEqual(["Hotel Alma: 90 EUR", "Single: 90 EUR/night", "Suite: 210 EUR/night"]);
});

describe("shops", () => {
  const tile = (name, price) =>
    `<li><a href="/${name}"><img src=a.jpg><div>${name}</div></a><div>${price}</div><button>Add to cart</button></li>`;
  const product = (
    price,
  ) => `<title>Blue mug | Potters</title><header><p>Free shipping over $50</p><div class=minicart>$0.00</div></header>
    <h1>Blue mug</h1><p>12 reviews</p><div>${price}</div><p>or 4 payments of $3.50</p><button>Add to cart</button>
    <h2>Goes well with</h2><ul>${tile("Plate", "$20") + tile("Bowl", "$18")}</ul>`;

  it("give each tile of a listing", () => {
    const html = `<h1>Mugs</h1><ul>${tile("Blue", "<del>£12</del> £9") + tile("Red", "£14<sup>50</sup>") + tile("Jug", "From £1,200")}</ul>`;
    expect(offersIn(html)).toEqual(["Blue: 9 GBP was 12", "Red: 14.5 GBP", "Jug: 1200 GBP"]);
  });

  it.each([
    ["<span>$</span><span>14</span><span>.00</span>", "14 USD"],
    ["<s>$20.00</s><b>$14.00</b> Save $6", "14 USD was 20"],
    ['<p>$14</p><p class="price-old">$20</p>', "14 USD was 20"],
    ["Was $20, now $14", "14 USD was 20"],
    ["Regular price $20.00 Sale price $14.00", "14 USD was 20"],
    ["1 299,00 kr", "1299"],
    ["14€50", "14.5 EUR"],
    ["A$14 – A$30", "14 AUD"],
    ["$14.00 CAD", "14 CAD"],
    ["4,20 € (8,40 €/kg)", "4.2 EUR"],
  ])("give a product's own price alone, written %s", (price, read) => {
    expect(offersIn(product(price))).toEqual([`Blue mug: ${read}`]);
  });

  it("do not take a listing for one product, though its first tile lacks a name", () => {
    const tiles = ["", "Red", "Green", "Grey", "Pink"].map((name, at) => `<li><h2>${name}</h2><p>£${at + 5}</p></li>`);
    expect(
      offersIn(`<title>Mugs</title><h1>Mugs</h1><ul>${tiles.join("")}</ul><button>Add to cart</button>`),
    ).toContain("Pink: 9 GBP");
  });

  it("take the dollar of the site's country", () => {
    expect(offersIn(product("$14"), { url: "https://shop.com.au/" })).toEqual(["Blue mug: 14 AUD"]);
  });

  it("leave two prices as text where nothing says which holds", () => {
    expect(offersIn(product("<span>$20</span> <span>$14</span>"))).toEqual([]);
  });

  it("leave out what the watch ignores", () => {
    expect(offersIn("<p>Tea £3</p><p>Cake <b>£4</b></p>", { ignore: { selectors: [], text: ["£4"] } })).toEqual([
      "Tea: 3 GBP",
    ]);
  });
});

it.each([
  "<p>We raised $12 million, and gave $500 to each of our staff.</p>",
  "<h2>Welcome</h2><p>Get $10 off your first order</p><p>Free delivery from £40</p><p>Gifts under $50</p>",
  "<h1>Releases</h1><p>Storm 1.10</p><p>Storm 2.10</p><p>Storm 2.15</p>",
  "<h1>Price list</h1><p>Chairs ..... 2</p><p>Tables ..... 5</p><p>Lamps ..... 9</p>",
  "<h1>Opening hours and menu</h1><p>Monday 9.00 - 17.00</p><p>Tuesday 9.00 - 17.30</p><p>Friday 9.00 - 20.00</p>",
  "<h2>Shell</h2><pre>echo $1</pre><p>Argument <code>$2</code></p>",
  "<div><a href=/cart>Your things</a><span>$0.00</span></div>",
  "<h1>Lunch events</h1><table><tr><td>Easter<td>2026<tr><td>May Day<td>2026<tr><td>Harvest<td>2027</table>",
  "<h2>Basket</h2><p>Subtotal: $0.00</p>",
])("finds no offer in %s", (html) => {
  expect(offersIn(html)).toEqual([]);
});

it("leaves the prices in an article as text, but not those of a price list that is marked as one", () => {
  const html = "<meta property=article:published_time content=2026-01-01><h2>Pro</h2><p>$9/month</p>";
  const at = (path) => offersIn(html, { url: `https://shop.test${path}` });
  expect(["/blog/rivals", "/the-ten-best-tools", "/our-plans/"].map(at)).toEqual([[], [], ["Pro: 9 USD/month"]]);
});

describe("beside structured data", () => {
  const marked = (name, offers) => linkedData({ "@type": "Product", name, offers });

  it("what the visitor sees wins, and the markup's price is kept beside it", () => {
    const html = `<h1>Mug</h1><p>$150</p>${marked("Mug", { price: 275, sku: "M" })}`;
    expect(page(html).offers).toMatchObject([{ sku: "M", price: 150, markedPrice: 275 }]);
  });

  it("the data holds where the page shows only other amounts", () => {
    const html = `<h1>Mug</h1><p>Free shipping over $50</p>${marked("Mug", { price: 12 })}`;
    expect(offersIn(html)).toEqual(["Mug: 12"]);
  });

  it("text fills its gaps, and adds the plans that it lacks", () => {
    const cards = each(PLANS, (name, price) => `<div><h3>${name}</h3><p>$${price}/month</p></div>`);
    expect(offersIn(marked("Starter", { price: 9 }) + cards)).toEqual(MONTHLY);
    expect(offersIn(`<h1>Mug</h1><p><s>€15</s> €12</p>${marked("Mug", { availability: "InStock" })}`)).toEqual([
      "Mug: 12 EUR was 15",
    ]);
  });

  it.each([
    ["1.799", "EUR", "1,799 € a litre", 1.799],
    ["1.799", "EUR", "1.799,00 €", 1799],
    ["12.990", "CLP", "", 12990],
    ["1.299,00", "EUR", "", 1299],
  ])("its price %s in %s, shown as '%s', is %d", (price, priceCurrency, shown, amount) => {
    const [offer] = offersIn(`<h1>Fuel</h1><p>${shown}</p>${marked("Fuel", { price, priceCurrency })}`);
    expect(offer).toBe(`Fuel: ${amount} ${priceCurrency}`);
  });

  it("a point is a decimal in attributes, and groups thousands in shown text", () => {
    const item = (price) =>
      `<div itemscope><b itemprop=name>Fuel</b>${price}<meta itemprop=priceCurrency content=EUR></div>`;
    expect(offersIn(item("<meta itemprop=price content=1.799>"))).toEqual(["Fuel: 1.799 EUR"]);
    expect(offersIn(item("<i itemprop=price>1.799 €</i>"))).toEqual(["Fuel: 1799 EUR"]);
  });
});

describe("a selector", () => {
  it("makes a price of a number in prose", () => {
    const html = "<h1>Day pass</h1><p>Come along, and you pay just €<b data-fee>17,50</b> a day for all the pools.</p>";
    expect(offersIn(html)).toEqual([]);
    expect(offersIn(html, { selectors: ["[data-fee]"] })).toEqual(["Day pass: 17.5 EUR/day"]);
  });

  it("names each match, and overrules stale data", () => {
    const html = each(PLANS, (name, price) => `<div><h3>${name}</h3><p class=n>${price}</p></div>`);
    const stale = linkedData({ name: "Team", offers: { price: 25 } });
    expect(offersIn(html + stale, { selectors: [".n"] }).sort()).toEqual(["Business: 99", "Starter: 9", "Team: 29"]);
  });
});

describe("tables", () => {
  it("name a rate by the heads that span its row and column", () => {
    const seasons = `<table><tr><th rowspan=2>Room<th colspan=2>Low<th colspan=2>High<tr><th>Weekday<th>Weekend<th>Weekday<th>Weekend
      <tr><td>Single<td>£70<td>£80<td>£95<td>£110</table>`;
    expect(offersIn(seasons)).toEqual([
      "Single, Low, Weekday: 70 GBP",
      "Single, Low, Weekend: 80 GBP",
      "Single, High, Weekday: 95 GBP",
      "Single, High, Weekend: 110 GBP",
    ]);
    const boards =
      "<table><tr><th>Room<th>Board<th>Per night<tr><td rowspan=2>Twin<td>Room only<td>€70<tr><td>Half board<td>€90</table>";
    expect(offersIn(boards)).toEqual(["Twin, Room only: 70 EUR/night", "Twin, Half board: 90 EUR/night"]);
  });

  it("are not a tile's name and colour over its two prices", () => {
    const tile =
      "<li><div><div class=name>Mug</div><div>Blue</div></div><div><div><s>$20</s></div><div>$14</div></div></li>";
    expect(offersIn(`<h1>Shop</h1><ul>${tile}</ul>`)).toEqual(["Mug: 14 USD was 20"]);
  });

  it("can be made of boxes", () => {
    const row = (head, write) =>
      `<div><div>${head}</div>${each(PLANS, (...plan) => `<div>${write(...plan)}</div>`)}</div>`;
    const rows = [row("", (name) => name), row("Price", (_, price) => `$${price}/mo`), row("Seats", () => 5)];
    expect(offersIn(`<h1>Compare</h1><div>${rows.join("")}</div>`)).toEqual(MONTHLY);
  });
});

it.each([
  [
    "lines",
    each(
      PLANS,
      (name, price) => `<div><h3>${name}</h3><p>$${price}/month</p><p>$${price - 2}/month, billed annually</p></div>`,
    ),
  ],
  [
    "panels",
    each(
      [
        ["monthly", 0],
        ["yearly", 2],
      ],
      (id, off) =>
        `<div id=${id}>${each(PLANS, (name, price) => `<div><h3>${name}</h3><p>$${price - off}/month</p></div>`)}</div>`,
    ),
  ],
  [
    "columns",
    `<table><tr><th>Plan<th>Monthly<th>Annual (per month)${each(PLANS, (name, price) => `<tr><td>${name}<td>$${price}<td>$${price - 2}`)}</table>`,
  ],
])("tells a plan's two ways to pay apart, in %s", (_, html) => {
  const yearly = PLANS.map(([name, price]) => `${name}, billed yearly: ${Number(price) - 2} USD/month`);
  expect(offersIn(`<h1>Pricing</h1>${html}`).sort()).toEqual([...MONTHLY, ...yearly].sort());
});

it("names a room by its heading, whatever extras follow its rate", () => {
  const room = (name, price) =>
    `<div><h2>${name}</h2><p>22 m² · garden view</p><p>From $${price}</p><p>avg/night</p><p>+ $35 resort fee</p><p>Breakfast: $18</p></div>`;
  expect(offersIn(`<h1>Rooms</h1>${room("Twin", 120)}${room("Suite", 250)}`)).toEqual([
    "Twin: 120 USD/night",
    "Breakfast: 18 USD",
    "Suite: 250 USD/night",
  ]);
});

it.each([
  [
    "whole numbers in a price's box",
    (name, price) => `<div><h3>${name}</h3><p>with chips</p><p class=item-price>${price}</p></div>`,
    "",
  ],
  [
    "prices that end the description",
    (name, price) => `<p>${name}</p><p>with ${name.length} chips £${price}</p>`,
    " GBP",
  ],
  ["leaders in a table", (name, price) => `<table><tr><td>${name} …<td>£${price}</table>`, " GBP"],
])("reads a menu with %s", (_, write, unit) => {
  const dishes = [
    ["Cod", 16],
    ["Steak pie", 21],
    ["Omelette", 9],
  ];
  expect(offersIn(`<h1>Menu</h1>${each(dishes, write)}`)).toEqual(
    dishes.map(([name, price]) => `${name}: ${price}${unit}`),
  );
});

it("reads a period that stands before its price, below a card's list", () => {
  const card = (name, price) =>
    `<div><h3>${name}</h3><ul><li>Help by phone</ul><p>Monthly: $${price}</p><p>Yearly: $${price}0</p></div>`;
  const asked = "<h3>What if I go over?</h3><p>$0.10 per extra message.</p>";
  expect(offersIn(`<h1>Pricing</h1>${each(PLANS.slice(0, 2), card)}<section>${asked}</section>`)).toEqual([
    "Starter: 9 USD/month",
    "Starter: 90 USD/year",
    "Team: 29 USD/month",
    "Team: 290 USD/year",
  ]);
});

it("tells sizes apart by the shortest of heads", () => {
  expect(offersIn('<table><tr><th><th>S<th>14"<tr><td>Funghi<td>€9<td>€13</table>')).toEqual([
    "Funghi, S: 9 EUR",
    'Funghi, 14": 13 EUR',
  ]);
});

it.each([
  ["cards", (name, price) => `<div><h3>${name}</h3><p>For teams</p><p>$${price}/mo</p><button>Select</button></div>`],
  ["plain boxes", (name, price) => `<div><div>${name}</div><div>$${price}/mo</div><div>Select</div></div>`],
  [
    "cards under a button",
    (name, price) => `<div><div><a href=/go>Select</a></div><p>${name}</p><p>$${price}/mo</p></div>`,
  ],
  ["lines", (name, price) => `<p>${name} $${price}/mo <a href=/go>Select</a></p>`],
  ["rows", (name, price) => `<table><tr><td>${name}<td>$${price}/mo<td><a href=/go>Select</a></table>`],
  ["rows after a button", (name, price) => `<table><tr><td><a href=/go>Select</a><td>${name}<td>$${price}/mo</table>`],
])("tells a plan called Select from its button, in %s", (_, write) => {
  const plans = ["Saver", "Select", "Premium Select"].map((name, at) => [name, 10 * at + 9]);
  expect(offersIn(`<h1>Pricing</h1>${each(plans, write)}`)).toEqual(
    plans.map(([name, price]) => `${name}: ${price} USD/month`),
  );
});

it.each([
  "<p>$450 saved</p>",
  "<p>$450 saved per month</p>",
  "<p>Average saved: $450</p>",
  "<div><div>$450</div><div>Saved on average</div></div>",
  "<div><h3>$450</h3><p>average annual savings</p></div>",
])("takes no offer from the statistic %s", (statistic) => {
  const plan = "<div><h2>Pro</h2><p>$9</p><ul><li>Saved searches</ul></div>";
  expect(offersIn(`<h1>Pricing</h1>${plan}<section><h2>Our customers</h2>${statistic}</section>`)).toEqual([
    "Pro: 9 USD",
  ]);
});

it("numbers the sizes of a dish, but takes no falling pair for sizes", () => {
  const menu = "<p>Latte £3.10 / £3.90</p><div><h3>Tea</h3><p>£2/£2.50/£3</p></div><p>Cake £4 / £3</p><p>Bun £2</p>";
  expect(offersIn(`<h1>Menu</h1>${menu}`)).toEqual([
    "Latte, size 1: 3.1 GBP",
    "Latte, size 2: 3.9 GBP",
    "Tea, size 1: 2 GBP",
    "Tea, size 2: 2.5 GBP",
    "Tea, size 3: 3 GBP",
    "Cake: 4 GBP",
    "Bun: 2 GBP",
  ]);
});

it("reads crowns written as 495:- on a Swedish page or in a price list, and not a numbered step", () => {
  const list = "<p>Klippning 495:-<br>Färgning 1 295:-</p><div><h2>Skägg</h2><p>från 250:-</p></div>";
  const read = ["Klippning: 495 SEK", "Färgning: 1295 SEK", "Skägg: 250 SEK"];
  expect(offersIn(`<html lang=sv><h1>Salong</h1>${list}<p>Gym 299:-/mån</p>`)).toEqual([...read, "Gym: 299 SEK/month"]);
  expect(offersIn(`<h1>Prislista</h1>${list.replace("<br>", "<p>")}`)).toEqual(read);
  expect(offersIn("<h1>Pricing</h1><p>Step 1:-</p><p>Step 2:-</p><p>Step 3:-</p>")).toEqual([]);
});

it.each([
  ["lines", (name, price) => `<li>${name} $${price}</li>`],
  ["spans", (name, price) => `<li><span>${name}</span> <span>$${price}</span></li>`],
  ["rows", (name, price) => `<table><tr><td>${name}<td>$${price}</table>`],
  ["cards", (name, price) => `<div><h3>${name}</h3><p>$${price}</p></div>`],
])("reads names that hold a word such as Max or Budget, in %s", (_, write) => {
  const names = ["iPhone 16 Pro Max", "Budget", "Start Up", "Saveloy", "Win Big", "Deposit Box", "Plain"];
  const entries = names.map((name, at) => [name, 9 + at]);
  expect(offersIn(`<h1>Shop</h1>${each(entries, write)}`)).toEqual(
    entries.map(([name, price]) => `${name}: ${price} USD`),
  );
});

it.each([
  ["en-ZA", "R 649.00", "649 ZAR"],
  ["en-KE", "Ksh 1,200", "1200 KES"],
  ["es-PE", "S/ 49.90", "49.9 PEN"],
  ["bg", "24,90 лв.", "24.9 BGN"],
  ["id", "Rp 150.000", "150000 IDR"],
  ["zh-TW", "售價990元", "990 TWD"],
  ["da", "199 kr.", "199 DKK"],
  ["en", "₦4,500", "4500 NGN"],
  ["en", "MAD 120.00", "120 MAD"],
])("knows the currency of a page in %s that writes %s", (language, price, read) => {
  expect(offersIn(`<html lang=${language}><h1>Mug</h1><p>${price}</p>`)).toEqual([`Mug: ${read}`]);
});

it.each([
  ["$400/year", "Pro: 400 USD/year"],
  ["$32/month", "Pro, other option: 32 USD/month"],
])("reads %s, which a button reveals, as its own card's second price", (hidden, read) => {
  const html = `<h1>Pricing</h1><button>Monthly</button><button>Yearly</button>
    <div><h3>Pro</h3><p>$40/month</p><p hidden>${hidden}</p></div><div><h3>Team</h3><p>$90/month</p></div>`;
  expect(offersIn(html)).toEqual(["Pro: 40 USD/month", read, "Team: 90 USD/month"]);
});

it("takes no version or model for money", () => {
  expect(
    offersIn("<h1>Needs</h1><ul><li>Server: PHP 8<li>Chip: AMD 5600<li>Language: R 4<li>Chart: TOP 40</ul>"),
  ).toEqual([]);
});

describe("variants", () => {
  const shown = "<h1>Tee</h1><p class=price>$24.00</p><button>Add to cart</button>";
  const SIZES = [
    ["L", 30],
    ["S", 24],
  ];
  const sizes = (write) => JSON.stringify(SIZES.map(([size, price]) => write(size, price)));
  const shopify = sizes((title, price) => ({ title, price: price * 100, sku: title }));
  const woo = sizes((size, display_price) => ({ attributes: { attribute_size: size }, display_price }));
  const magento = JSON.stringify({
    attributes: { 1: { options: SIZES.map(([label], at) => ({ label, products: [`${at}`] })) } },
    optionPrices: Object.fromEntries(SIZES.map(([, amount], at) => [at, { finalPrice: { amount } }])),
  });

  it.each([
    ["Shopify's product", `<script type="application/json">{"title":"Tee","variants":${shopify}}</script>`],
    [
      "code, after another product's",
      `<script>a = {"variants":[{"price":1},{"price":2}]}; b = {variants: ${shopify}};</script>`,
    ],
    ["WooCommerce's form", `<form data-product_variations="${woo.replaceAll('"', "&quot;")}"></form>`],
    ["Magento's options", `<script type="text/x-magento-init">{"jsonConfig":${magento}}</script>`],
    [
      "a list of options",
      `<select>${each(SIZES, (size, price) => `<option data-price="${price}.00">${size}</option>`)}</select>`,
    ],
  ])("have their own prices, from %s", (_, data) => {
    expect(offersIn(shown + data)).toEqual(["Tee, S: 24 USD", "Tee, L: 30 USD"]);
  });

  it("are read where a script draws the price", () => {
    const html = `<h1>Tee</h1><div id=price></div><form data-product_variations='${woo}'></form>`;
    expect(offersIn(html)).toEqual(["Tee, L: 30", "Tee, S: 24"]);
  });
});
