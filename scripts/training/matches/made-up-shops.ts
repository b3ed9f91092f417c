import { readFileSync } from "node:fs";
import { seededRandom } from "../../../lib/core/random.ts";
import { validGtin } from "../../../lib/watches/matching/codes.ts";
import type { Product } from "../../../lib/watches/matching/description.ts";

/*
 * Made-up pairs of shops. A range of goods is invented, with near relations: other sizes, colours, generations and
 * editions, and accessories. Each shop stocks a part of it, and names what it stocks by habits of its own.
 */

export interface Shops {
  ours: Product[];
  theirs: Product[];
  /** The ids of the pairs that are one product. */
  same: [string, string][];
}

const DEPARTMENTS = readFileSync(new URL("departments.txt", import.meta.url), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => {
    const [, coded, axes, ...lists] = line.split(" | ");
    const [kinds, flavours, pitches] = lists.map((list) => list.split(", "));
    return { coded: Number(coded), axes: axes.split(" "), kinds, flavours, pitches };
  });
const HELD_OUT = 4;

/** The values of each thing that varies. A slash joins spellings. */
const AXES: Record<string, string[]> = {
  colour: "black/blk,white,silver,red,blue,grey/gray,pink,green,midnight,sand,slate".split(","),
  size: "S/small,M/medium,L/large,XL/x-large".split(","),
  wearer: "men's/mens,women's/ladies,kids".split(","),
  edition: ",,,pro/professional,plus,mini,deluxe/dlx,premium,max,upgrade,sport,touch".split(","),
  inches: [22, 26, 32, 40, 46, 55].map((size) => `${size}"/${size} inch/${size}-inch/${size}'/${size}in`),
  storage: "8GB/8 GB,32GB/32 gb,64GB/64 GB,256GB/256 GB,1TB/1000GB".split(","),
  grams: "100g/100 g,250g/250 grams,340g/12 oz,500g/0.5kg,1kg/1000 g".split(","),
  millilitres: "50ml/50 ml,100ml/3.4 fl oz,250ml/250 ML,330ml/33cl,1l/1 litre".split(","),
  litres: [2, 20, 28, 45].map((size) => `${size}L/${size} litre/${size} l`),
  centimetres: [24, 40, 80, 120].map((size) => `${size}cm/${size} cm/${size * 10}mm`),
  pack: ["", "", ...[2, 4, 6, 12].map((count) => `${count} pack/pack of ${count}/${count}-pk/${count} pcs`)],
};
const PLUGS = "new,sale,free delivery,genuine,official,best seller,retail,oem,by,with,and,the,for".split(",");
const ACCESSORIES = "case for,replacement filter for,charger for,wall mount for,stand for,battery for".split(",");

interface Item {
  department: (typeof DEPARTMENTS)[number];
  brand: string;
  line: string;
  kind: string;
  pitches: string[];
  values: Record<string, string>;
  /** Letters, digits and a suffix. */
  code?: string[];
  accessory?: string;
  price: number;
}

class Dice {
  readonly next: () => number;
  constructor(seed: number) {
    this.next = seededRandom(seed);
  }
  chance = (share: number): boolean => this.next() < share;
  below = (count: number): number => Math.floor(this.next() * count);
  pick = <Value>(values: ArrayLike<Value>): Value => values[this.below(values.length)];
  normal = (): number => Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  letters = (count: number): string => Array.from({ length: count }, () => this.pick("ABCDEFGHKLMNPRSTVWX")).join("");
  word = (): string =>
    Array.from({ length: 2 + this.below(2) }, () => this.pick("bcdfghklmnprstvz") + this.pick("aeiou")).join("") +
    this.pick(["", "n", "x", "r"]);
}

function drawValue(axis: string, { flavours }: Item["department"], dice: Dice): string {
  if (axis === "flavour") return dice.pick(flavours);
  if (axis !== "number") return dice.pick(AXES[axis]);
  const number = 2 + dice.below(8);
  return dice.pick([`${number}/${number}.0/v${number}`, `${number}00`, `${2015 + number}`, `${number}`, ""]);
}

/** A product like another, but for one thing. */
function relationOf(item: Item, dice: Dice): Item {
  const axis = dice.pick([...Object.keys(item.values), "kind", ...(item.code ? ["code", "code"] : ["line"])]);
  const next = { ...item, values: { ...item.values }, price: item.price * Math.exp(0.3 * dice.normal()) };
  if (axis === "kind") next.kind = dice.pick(item.department.kinds);
  else if (axis === "line") next.line = dice.word();
  else if (axis !== "code") next.values[axis] = drawValue(axis, item.department, dice);
  if (["colour", "size", "flavour"].includes(axis)) next.price = item.price;
  if (axis === "code") next.pitches = item.pitches.with(0, dice.pick(item.department.pitches));
  if (item.code) {
    const [letters, digits] = item.code;
    next.code =
      axis === "colour" && letters
        ? [letters, digits, next.values.colour.slice(0, 1 + dice.below(2)).toUpperCase()]
        : [
            axis === "kind" && letters ? dice.letters(3) : letters,
            `${+digits + dice.pick([1, 2, 10, 50, 100])}`,
            item.code[2],
          ];
  }
  if (!dice.chance(0.06)) return next;
  const accessory = `${dice.pick(ACCESSORIES)} ${item.code?.join("") ?? ""}`;
  return { ...item, accessory, code: item.code && [dice.letters(2), `${dice.below(900)}`, ""], price: item.price / 6 };
}

function rangeOf(size: number, departments: Item["department"][], dice: Dice): Item[] {
  const brands = Array.from(
    { length: 2 + size / 40 },
    () => dice.word() + (dice.chance(0.15) ? ` ${dice.word()}` : ""),
  );
  const kinship = 0.3 + 0.45 * dice.next();
  const items = new Map<string, Item>();
  for (let item: Item | undefined; items.size < size; ) {
    if (item && dice.chance(kinship)) item = relationOf({ ...item, accessory: undefined }, dice);
    else {
      const department = dice.pick(departments);
      const isCoded = dice.chance(department.coded);
      const axes = [...department.axes, "flavour"].filter((axis) =>
        dice.chance(isCoded && axis !== "colour" ? 0.3 : 0.6),
      );
      const lettered = [
        dice.letters(1 + dice.below(5)),
        `${10 + dice.below(dice.pick([90, 990, 9990]))}`,
        dice.letters(dice.below(3)),
      ];
      item = {
        department,
        brand: brands[Math.floor(brands.length * dice.next() ** 2)],
        line: dice.chance(isCoded ? 0.4 : 0.9) ? dice.word() : "",
        kind: dice.pick(department.kinds),
        pitches: Array.from({ length: 4 }, () => dice.pick(department.pitches)),
        values: Object.fromEntries(axes.map((axis) => [axis, drawValue(axis, department, dice)])),
        code: isCoded ? (dice.chance(0.15) ? ["", `${10_000 + dice.below(900_000)}`, ""] : lettered) : undefined,
        price: Math.exp(3.8 + dice.normal()),
      };
    }
    const { brand, line, kind, values, code, accessory } = item;
    const key = JSON.stringify([brand, accessory, code ?? [line, kind, Object.values(values).filter(Boolean).sort()]]);
    if (!items.has(key)) items.set(key, item);
  }
  return [...items.values()];
}

function barcodeOf(number: number): string | undefined {
  return Array.from({ length: 10 }, (_, digit) => `${501_000_000_000 + number}${digit}`).find(validGtin);
}

/** One shop's habits, as a function that lists an item. */
function shopkeeper(prefix: string, isTerse: boolean, dice: Dice): (item: Item, number: number) => Product {
  const habit = {
    wordy: dice.pick(isTerse ? [0, 0.1] : [0.05, 0.3, 0.5, 0.8]),
    careless: isTerse ? 0.02 : dice.pick([0.02, 0.08, 0.2]),
    codeInName: dice.pick([0.2, 0.7, 0.95, 1]),
    codeLast: dice.chance(0.5),
    hyphens: dice.pick(["", "-", "-", " "]),
    mpn: dice.pick([0, 0, 0.7]),
    gtin: dice.pick([0, 0, 0, 0.3]),
    brand: dice.pick([0, 0.5, 1]),
    priced: dice.pick([0.5, 1, 1]),
    spread: dice.pick([0.06, 0.15, 0.3]),
    countsSkus: dice.chance(0.5),
    jargon: Array.from({ length: 200 }, dice.word),
  };
  let listed = 0;
  return (item, number) => {
    const spelt = (text: string, leftOut: number) => (dice.chance(leftOut) ? "" : dice.pick(text.split("/")));
    const [letters = "", digits = "", suffix = ""] = item.code ?? [];
    const tail = dice.chance(0.1) ? "" : dice.chance(0.06) ? suffix + dice.letters(2) : suffix;
    const code =
      item.code &&
      [letters, digits].filter(Boolean).join(habit.hyphens) + (tail && dice.pick(["", "", "/", "-"]) + tail);
    const named = code && dice.chance(habit.codeInName) ? code : "";
    // Where the model number says it all, shops feel free to describe the thing loosely.
    const loose = named ? 0.15 + habit.careless : habit.careless / 2;
    const values = Object.entries(item.values).map(([axis, value]) =>
      spelt(value, axis === "edition" || axis === "number" ? loose / 3 : axis === "colour" ? 2 * loose : loose),
    );
    const extras = [
      ...item.pitches.filter(() => dice.chance(habit.wordy)),
      ...[item.department.pitches, PLUGS, habit.jargon].flatMap((words) =>
        dice.chance(habit.wordy / 2) ? dice.pick(words) : [],
      ),
      dice.chance(habit.careless) ? `${1000 + dice.below(9_000_000)}` : "",
    ];
    const kind = dice.chance(loose / 2) ? dice.pick(item.department.pitches) : spelt(item.kind, loose / 2);
    const rest = [...values, ...new Set(extras), kind].map((text, at) => ({ text, key: at + 6 * dice.next() }));
    const words = [
      item.accessory,
      dice.chance(habit.careless) ? "" : dice.chance(0.3) ? item.brand.split(" ")[0] : item.brand,
      spelt(item.line, loose),
      habit.codeLast ? "" : named,
      ...rest
        .sort((a, b) => a.key - b.key)
        .map(({ text }) => (dice.chance(habit.careless / 4) ? text.replace(/(?<=\p{L}{4})\p{L}+$/u, "") : text)),
      habit.codeLast && named ? `- ${named}` : "",
    ];
    const price = item.price * Math.exp(dice.normal() * (dice.chance(0.04) ? 0.8 : habit.spread));
    return {
      id: `${prefix}${number}`,
      name: words.filter(Boolean).join(" "),
      brand: dice.chance(habit.brand) ? (dice.chance(0.05) ? dice.pick(habit.jargon) : item.brand) : undefined,
      mpn: dice.chance(habit.mpn) ? (dice.chance(0.08) ? `${dice.letters(2)}${dice.below(1e6)}` : code) : undefined,
      gtin: dice.chance(habit.gtin) ? barcodeOf(number) : undefined,
      sku: habit.countsSkus ? `${100_000 + listed++ * 7}` : dice.chance(0.5) ? `${501_000 + number}-M` : undefined,
      price: dice.chance(habit.priced)
        ? Math.round(100 * price * Number(/\d+/.exec(item.values.pack ?? "")?.[0] ?? 1) ** 0.9) / 100
        : undefined,
    };
  };
}

/** Two shops that draw on a range of `size` products. With `heldOut`, they sell goods that no training shop does. */
export function madeUpShops(seed: number, size: number, heldOut = false): Shops {
  const dice = new Dice(seed);
  const allowed = heldOut ? DEPARTMENTS.slice(-HELD_OUT) : DEPARTMENTS.slice(0, -HELD_OUT);
  const departments = Array.from({ length: 1 + dice.below(4) }, () => dice.pick(allowed));
  // Small shops and makers' own name things in few words, so that one other word means another product.
  const isTerse = dice.chance(0.4);
  const [listOurs, listTheirs] = [shopkeeper("o", isTerse, dice), shopkeeper("t", isTerse, dice)];
  const inBoth = dice.pick([0.15, 0.35, 0.55, 0.75, 0.95]);
  const shops: Shops = { ours: [], theirs: [], same: [] };
  for (const [number, item] of rangeOf(size, departments, dice).entries()) {
    const [isShared, isOurs] = [dice.chance(inBoth), dice.chance(0.5)];
    if (isShared || isOurs) shops.ours.push(listOurs(item, number));
    if (isShared || !isOurs) shops.theirs.push(listTheirs(item, number));
    if (isShared) shops.same.push([`o${number}`, `t${number}`]);
  }
  return shops;
}
