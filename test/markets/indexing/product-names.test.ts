import { expect, it } from "vitest";
import { groupByProduct } from "../../../lib/markets/indexing/read-items/product-names.ts";

const areOne = (...titles) => groupByProduct(titles)[0]?.length === titles.length;

it.each([
  [
    "Samsung Galaxy S24 128GB Black",
    "Samsung Galaxy S24, 256 GB, Violet (Renewed)",
    "Samsung Galaxy S24 SM-S921U Verizon",
  ],
  ["Apple iPhone 7 Plus 256GB Unlocked GSM - Silver", "Apple iPhone 7 Plus, AT&T, 32GB - Rose Gold"],
  ["Apple iPhone XR, 64GB, Red - Fully Unlocked", "Apple iPhone XR 128GB Blue for T-Mobile"],
  ["Samsung Galaxy S8+ 64GB", "Samsung Galaxy S8 Plus Midnight Black", "Samsung Galaxy S8+ Plus Sprint"],
  ["Samsung Galaxy Note9 Factory Unlocked Phone", "Samsung Galaxy Note 9 N960U 128GB"],
  ["Acme Zoom DSC-W730/P 16 MP (Pink)", "ACME W730 with 8x lens and case"],
  ["Cyra Lumo DMC-TS5K 16.1 MP", "Cyra Lumo DMC-TS5S 16.1 MP"],
  ["Cyra Shot N (Black)", "Cyra Shot-N White"],
  ["Dairy Hill Vanilla Ice Cream 14 oz", "Dairy Hill Vanilla Ice Cream, 28oz"],
])("takes %s for one product with its other offers", (...titles) => {
  expect(areOne(...titles)).toBe(true);
});

it.each([
  ["Samsung Galaxy S24 128GB", "Samsung Galaxy S24 Ultra 128GB"],
  ["Samsung Galaxy S24 Black", "Samsung Galaxy S24 FE Black"],
  ["Samsung Galaxy S24", "Samsung Galaxy S24+"],
  ["Samsung Galaxy S6 32GB", "Samsung Galaxy Tab S6 32GB"],
  ["Samsung Galaxy S24 Phone", "Samsung Galaxy S24 Phone Case"],
  ["Canon EOS 5D Mark II Body", "Canon EOS 5D Mark IV Body"],
  ["Canon EOS 5D Camera (Mark II)", "Canon EOS 5D Camera (Mark IV)"],
  ["Canon EF 50mm f/1.8 Lens", "Canon EF 85mm f/1.8 Lens"],
  ["Apple Watch 10", "Apple iPad 10"],
  ["Apple iPad (9th Generation) 64GB", "Apple iPad (10th Generation) 64GB"],
  ["Apple iPhone X, 64GB", "Apple iPhone XS, 64GB"],
  ["Lenovo ThinkPad X1 Carbon", "Lenovo ThinkPad X1 Yoga"],
  ["Sony WH-1000XM4 Headphones", "Sony WF-1000XM4 Headphones"],
  ["Wasabi Battery for Canon SX260", "Wasabi Charger for Canon SX260"],
  ["Borel 16 MP camera", "Borel 16 MP webcam"],
  ["Leaf Green Tea 20 count", "Leaf Black Tea 20 count"],
])("keeps %s apart from %s", (...titles) => {
  expect(areOne(...titles)).toBe(false);
});
