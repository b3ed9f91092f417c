import { expect, it } from "vitest";
import { productsIn } from "../../../lib/watches/prices/shop-data.ts";

it("reads Shopify's catalogue, with an offer for each variant", () => {
  const variants = [
    { title: "S", sku: "T-S", price: "24.00", compare_at_price: "30.00", available: true },
    { title: "L", sku: "", price: "26.50", compare_at_price: null, available: false },
  ];
  const products = [
    { title: "Tee", handle: "tee", vendor: "Loom", variants },
    { title: "Cap", handle: "cap", variants: [{ title: "Default Title", price: "1.250" }] },
  ];
  expect(productsIn({ products }, "https://shop.test/products.json")).toEqual([
    {
      url: "https://shop.test/products/tee",
      title: "Tee",
      offers: [
        { sku: "T-S", brand: "Loom", name: "Tee, S", price: 24, was: 30, availability: "InStock" },
        { brand: "Loom", name: "Tee, L", price: 26.5, availability: "OutOfStock" },
      ],
    },
    { url: "https://shop.test/products/cap", title: "Cap", offers: [{ name: "Cap", price: 1.25 }] },
  ]);
});

it("reads WooCommerce's store API, whose prices are in minor units", () => {
  const prices = { price: "1250", regular_price: "1250", currency_code: "EUR", currency_minor_unit: 2 };
  const mug = { name: "Mug &amp; lid", sku: "M1", permalink: "https://shop.test/mug/", prices, is_in_stock: true };
  expect(productsIn([{ ...mug, variations: [{ id: 4 }] }], "https://shop.test/wp-json")[0].offers).toEqual([
    { sku: "M1", name: "Mug & lid", price: 12.5, currency: "EUR", availability: "InStock" },
  ]);
});

it("reads named prices from any JSON, and nothing from the rest", () => {
  const json = { data: { count: 2, plans: [{ name: "Pro", price: "€9,50" }, { name: "About" }, null] } };
  expect(productsIn(json, "https://shop.test/api")).toEqual([
    { title: "Pro", offers: [{ name: "Pro", price: 9.5, currency: "EUR" }] },
  ]);
});
