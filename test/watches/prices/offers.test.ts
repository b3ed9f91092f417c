import { expect, it } from "vitest";
import { readAmount } from "../../../lib/watches/pages/amounts.ts";
import { crawlOf, linkedData, page, runs, SHOP } from "../pages/made-up.ts";

const product = (offers: unknown) => `<h1>Mug</h1>${linkedData({ "@type": "Product", name: "Mug", offers })}`;
const pricesIn = (html: string) => page(html).offers.map(({ price }) => price);
const history = (...offers: unknown[]) => {
  const [first, ...later] = offers.map((each) => crawlOf([page(product(each))]));
  return runs(first, ...later);
};

it.each([
  ["14,50 €", "EUR", 14.5],
  ["$1,299.00", "USD", 1299],
  ["1.299,00", "EUR", 1299],
  ["1.299", "EUR", 1299],
  ["1,299", "USD", 1299],
  ["1\u202f299,5", "EUR", 1299.5],
  ["CHF 1'299.–", "CHF", 1299],
  ["Rs. 1,29,900", "INR", 129900],
  ["Rs.499", "INR", 499],
  ["12.500", "KWD", 12.5],
  ["14.5000", "EUR", 14.5],
  ["0.125", "EUR", 0.125],
  ["$.99", "USD", 0.99],
  ["14€50", "EUR", 14.5],
  ["１２００円", "JPY", 1200],
  ["on request", "EUR", undefined],
])("reads %s in %s as %d", (written, currency, amount) => {
  expect(readAmount(written, currency)).toBe(amount);
});

it("counts a price once, however often the page states it", () => {
  const html = `${product({ price: 14.5, priceCurrency: "eur" })}<meta itemprop=price content="14.50">
    <meta property="product:price:amount" content="14,50"><meta property="og:availability" content="in stock">`;
  expect(page(html).offers).toEqual([{ name: "Mug", price: 14.5, currency: "EUR", availability: "InStock" }]);
});

it.each([
  '//<![CDATA[\n{"offers": {"price": 8}}\n//]]>',
  '/*<![CDATA[*/ {"url": "https://a.test/*", "offers": {"price": 8}} /*]]>*/',
  '<!-- {"offers": {"price": "8"}}; -->',
  '{"name": "two\nlines", "about": "it\\\'s", "offers": {"price": 8,},}',
  '{"name": "Shop"} {"offers": {"price": 8}}',
  '{"@graph": [{"offers": {"lowPrice": 7, "offers": [{"price": 8}]}}]}',
  '{"offers": {"priceSpecification": [{"priceType": "StrikethroughPrice", "price": 9}, {"price": 8}]}}',
  '{"offers": {"price": 8, "shippingDetails": {"price": 3}}}',
])("finds the price in %j", (json) => {
  expect(pricesIn(`<script type="application/ld+json">${json}</script>`)).toEqual([8]);
});

it("reads each product of a listing from microdata", () => {
  const card = (name: string, price: string) => `<div itemscope><b itemprop=name>${name}</b>
    <p itemprop=offers itemscope><i itemprop=price>${price}</i><link itemprop=availability href="https://schema.org/InStock"></div>`;
  expect(page(card("Mug", "9,50 €") + card("Cup", "9,50 €")).offers).toEqual(
    ["Mug", "Cup"].map((name) => ({ name, price: 9.5, currency: "EUR", availability: "InStock" })),
  );
});

it("tracks variants by SKU, in any order", () => {
  const [changes] = history(
    [
      { sku: "S", price: 8 },
      { sku: "L", price: 11 },
    ],
    [
      { sku: "L", price: 12 },
      { sku: "M", price: 9 },
      { sku: "S", price: 8 },
    ],
  );
  expect(changes).toEqual({
    prices: [{ url: `${SHOP}/`, sku: "L", name: "Mug", from: 11, to: 12 }],
    newOffers: [{ url: `${SHOP}/`, sku: "M", name: "Mug", price: 9 }],
  });
});

it("remembers a price while its product is sold out", () => {
  const [out, back] = history(
    { price: 8, availability: "InStock" },
    { price: 0, availability: "OutOfStock" },
    { price: 9, availability: "InStock" },
  );
  expect(out).toEqual({ availability: [{ url: `${SHOP}/`, name: "Mug", from: "InStock", to: "OutOfStock" }] });
  expect(back.prices).toMatchObject([{ from: 8, to: 9 }]);
});
