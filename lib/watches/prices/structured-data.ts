import { type AnyNode, type Element, isTag } from "domhandler";
import { textContent } from "domutils";
import { jsonrepair } from "jsonrepair";

/** A schema.org thing, from JSON-LD or microdata. */
export type Thing = Record<string, unknown>;

const WRAPPERS = /(?:\/\/ ?)?(?:<!\[CDATA\[|<!--)|\]\]>|-->/g;
/** `"price": 8,50`, which no repair could tell from two values. */
const DECIMAL_COMMA = /(?<=": ?\d{1,12}),(?=\d+\s*[,}])/g;
/** Repairing takes time with the square of the length, and a rival chooses the length. */
const LONGEST_REPAIRED = 32_000;

export function jsonLd(script: Element): unknown {
  const json = textContent(script);
  if (!/price|availability/i.test(json)) return undefined;
  // A script may hold several things, one after another.
  const tidied = () =>
    `[${json
      .replace(WRAPPERS, "")
      .replace(/\p{Cc}/gu, " ")
      .replace(DECIMAL_COMMA, ".")}]`;
  for (const spelling of [() => json, tidied, () => (json.length > LONGEST_REPAIRED ? "" : jsonrepair(tidied()))]) {
    try {
      return JSON.parse(spelling());
    } catch {
      // A script that cannot be repaired holds no price, and the rest of the page still counts.
    }
  }
}

/** The only properties whose text is read, since reading each of many nested ones would take quadratic time. */
const TEXT_PROPERTIES = /^(?:name|brand|isbn|sku|mpn|gtin\d*|productID|(?:low|min)?price|priceCurrency|availability)$/i;

/** A price as it reads: without what is struck out, and with raised cents as decimals. */
function priceText(node: AnyNode): string {
  if (!isTag(node)) return textContent(node);
  if (["del", "s", "strike"].includes(node.name)) return " ";
  const text = node.children.map(priceText).join("");
  return node.name === "sup" && /^\d\d$/.test(text) ? `.${text}` : text;
}

/** A price that is shown is written for people, and is marked so that it is read as they would. */
const shownText = (name: string, element: Element): Thing | string =>
  /price$/i.test(name)
    ? { "@value": priceText(element).replace(/([.,])\./, "$1"), isShown: true }
    : textContent(element);

function addProperties(element: Element, thing: Thing, found: Thing[]): void {
  const { itemprop, itemscope, itemtype, content, href, value } = element.attribs;
  const names = itemprop?.trim().split(/\s+/) ?? [];
  let owner = thing;
  if (itemscope !== undefined || itemtype !== undefined) {
    owner = Object.assign(Object.create(null), { "@type": itemtype });
    if (names.length === 0) found.push(owner);
  }
  for (const name of names) {
    if (owner !== thing) {
      if (!Array.isArray(thing[name])) thing[name] = [];
      (thing[name] as Thing[]).push(owner);
    } else if (TEXT_PROPERTIES.test(name)) {
      if (!thing[name] || (thing[name] as Thing)["@value"] === "")
        thing[name] = content ?? (name === "name" ? undefined : (href ?? value)) ?? shownText(name, element);
    }
  }
  for (const child of element.children) if (isTag(child)) addProperties(child, owner, found);
}

/** Microdata in the shape of JSON-LD. Properties that stand outside any item make up one more. */
export function microdata(items: Element[]): Thing[] {
  const found: Thing[] = [Object.create(null)];
  for (const item of items) addProperties(item, found[0], found);
  return found;
}
