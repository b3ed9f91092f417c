import { expect, it } from "vitest";
import { againstMarkup, crossValidate, onMadeUpPages } from "../../scripts/evaluation/prices.ts";
import { sourceOf } from "../../scripts/training/prices/shop-pages.ts";
import { linkedData } from "../watches/pages/made-up.ts";

const product = (shown) => `<h1>Mug</h1><p class=price>${shown}</p><button>Add to cart</button>`;

it("scores prices read from text against the markup that was stripped", () => {
  const markup = linkedData({ name: "Mug", offers: { price: 9, priceCurrency: "EUR" } });
  const samples = ["€9", "€8", "Ask us"].map((shown) => ({ url: "https://shop.test/", html: product(shown) + markup }));
  expect(againstMarkup(samples)).toEqual({
    "reported prices right": "1 of 2 (50%)",
    "main prices found": "1 of 3 (33%)",
  });
});

it("trains a model for each fold, which reads the sites that it has not seen", () => {
  const pages = ["€9", "€9", "€8", "Ask us"].map((shown, at) => ({
    source: sourceOf("https://shop.test/products/mug", Buffer.from(product(shown))),
    site: `shop ${at}`,
    price: "9",
  }));
  expect(crossValidate(pages, 160)).toEqual({ sites: 4, right: "2 of 3 (67%)", found: "2 of 4 (50%)", F1: 0.571 });
});

it.each([
  ["listing", 0.95],
  ["plans", 0.9],
  ["menu", 0.93],
  ["table", 0.95],
  ["rooms", 0.9],
] as const)("the shipped model reads made-up pages of the kind %s with an F1 of at least %d", (kind, floor) => {
  expect(onMadeUpPages(kind, 40)).toBeGreaterThanOrEqual(floor);
});
