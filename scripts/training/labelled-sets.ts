import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeXML } from "entities";
import { singular } from "../../lib/markets/reviews/forms.ts";

export interface Labelled {
  text: string;
  title?: string;
  /** A polarity for each feature that the text mentions. */
  gold: Map<string, string>;
}

export interface Product {
  name: string;
  /** Each review is a list of sentences. */
  reviews: Labelled[][];
  sentences: Labelled[];
}

const read = (dataFolder: string, ...path: string[]) => readFileSync(join(dataFolder, "opinions", ...path), "utf8");

export const readHotels = (dataFolder: string): Labelled[] => readLines(dataFolder, "hotels.jsonl");

export const readTranslations = (dataFolder: string, language: string): Labelled[] =>
  readLines(dataFolder, "m-absa-restaurants", `${language}.jsonl`);

function readLines(dataFolder: string, ...path: string[]): Labelled[] {
  return read(dataFolder, ...path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ text, gold }) => ({ text, gold: new Map(Object.entries<string>(gold)) }));
}

const MAMS_FEATURES = new Map([
  ["food", "food"],
  ["service", "service"],
  ["staff", "service"],
  ["price", "price"],
  ["ambience", "atmosphere"],
]);

export function readMams(dataFolder: string, split: "train" | "val" | "test"): Labelled[] {
  const sentences = read(dataFolder, "mams-acsa", `${split}.xml`).split("<sentence>").slice(1);
  return sentences.map((sentence) => {
    const gold = new Map<string, string>();
    for (const [, category, polarity] of sentence.matchAll(/category="(\w+)" polarity="(\w+)"/g)) {
      const feature = MAMS_FEATURES.get(category);
      if (feature) gold.set(feature, (gold.get(feature) ?? polarity) === polarity ? polarity : "conflict");
    }
    return { text: decodeXML(/<text>(.*)<\/text>/s.exec(sentence)?.[1] ?? ""), gold };
  });
}

export function readSnippets(dataFolder: string, kind: "Pros" | "Cons"): string[] {
  const file = read(dataFolder, "liu-pros-cons", `Integrated${kind}.txt`);
  return [...file.matchAll(/<(?:Pros|Cons)>(.*)<\//g)].map(([, text]) => decodeXML(text));
}

const CAMERA = /^(?:Canon|Nikon)/;

/** The four cameras of Hu and Liu and of Ding, Liu and Yu, or the ten other products. */
export function readProducts(dataFolder: string, which: "cameras" | "others"): Product[] {
  return ["hu-liu-2004", "ding-liu-yu-2008"].flatMap((folder) =>
    readdirSync(join(dataFolder, "opinions", folder))
      .filter((file) => file.endsWith(".txt") && file !== "README.txt" && CAMERA.test(file) === (which === "cameras"))
      .sort()
      .map((file) => productOf(file, read(dataFolder, folder, file))),
  );
}

/** Two files mark no reviews, and are cut into runs of this many sentences. */
const USUAL_REVIEW = 10;

function productOf(name: string, file: string): Product {
  const marked = file.split(/^\[t\].*$/m).map((review) => review.split("\n").flatMap(productSentence));
  const sentences = marked.flat();
  const runs = Array.from({ length: Math.ceil(sentences.length / USUAL_REVIEW) }, (_, at) =>
    sentences.slice(at * USUAL_REVIEW, (at + 1) * USUAL_REVIEW),
  );
  return { name, sentences, reviews: marked.length > 2 ? marked.filter((review) => review.length > 0) : runs };
}

/** The project's own sentences, one to a line: `screen- battery+ case0 | The text`, with 0 for a thing only named. */
export function readOwnSentences(): Labelled[] {
  const polarities: Record<string, string> = { "+": "positive", "-": "negative", "0": "neutral" };
  return readFileSync(new URL("sentences.txt", import.meta.url), "utf8")
    .split("\n")
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => line.split(" | "))
    .map(([labels, text]) => ({
      text,
      gold: new Map(
        labels.split(" ").map((label) => [label.slice(0, -1).replaceAll("_", " "), polarities[label.slice(-1)]]),
      ),
    }));
}

/** Whether two of a product's terms name one thing, as "battery" and "battery life" do. */
export function sameThing(first: string, second: string): boolean {
  const [a, b] = [first, second].map((term) => ` ${term.split(/[ -]+/).map(singular).join(" ")} `);
  return a.includes(b) || b.includes(a);
}

function productSentence(line: string): Labelled[] {
  const split = line.indexOf("##");
  if (split < 0) return [];
  const gold = new Map<string, string>();
  for (const [, term, sign] of line.slice(0, split).matchAll(/([^,[\]{}]+)[[{]([+-])\d?[\]}]/g)) {
    if (term.trim()) gold.set(term.trim().toLowerCase(), sign === "+" ? "positive" : "negative");
  }
  return [{ text: line.slice(split + 2).trim(), gold }];
}

/** A market whose opinion features are the terms that a product's sentences are labelled with. */
export function featuresOf({ sentences }: Pick<Product, "sentences">) {
  const terms = new Set(sentences.flatMap(({ gold }) => [...gold.keys()]));
  return Object.fromEntries([...terms].map((term) => [term, { type: "opinion" as const, words: [term] }]));
}
