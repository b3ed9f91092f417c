import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Domain } from "../../../lib/markets/market-file/definition.ts";
import type { Span } from "../../../lib/markets/reviews/encoding/sentences.ts";
import { singular } from "../../../lib/markets/reviews/forms.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";
import added from "./camera-labels.json" with { type: "json" };

export interface Label extends Span {
  topic: string;
  polarity: string;
}

export interface LabelledSet {
  name: string;
  domain?: Domain;
  /** The words of each topic. */
  topics: Record<string, string[]>;
  reviews: { text: string; labels: Label[] }[];
}

interface Piece {
  text: string;
  labels: [topic: string, polarity: string][];
}

function joined(pieces: Piece[], glue: string): LabelledSet["reviews"][number] {
  let end = -glue.length;
  const labels = pieces.flatMap(({ text, labels }) => {
    const start = end + glue.length;
    end = start + text.length;
    return labels.map(([topic, polarity]) => ({ topic, polarity, start, end }));
  });
  return { text: pieces.map(({ text }) => text).join(glue), labels };
}

export const featuresOf = ({ topics }: LabelledSet) =>
  Object.fromEntries(
    Object.entries(topics).map(([name, words]) => [
      name,
      { type: "opinion" as const, ...(words.length > 0 && { words }) },
    ]),
  );

/** Ten sets by native writers, in eight languages and five trades. */
export function readPanel(dataFolder: string): LabelledSet[] {
  const folder = join(dataFolder, "opinions", "panel");
  return readdirSync(folder)
    .sort()
    .map((file) => {
      const { domain, topics, reviews } = JSON.parse(gunzipSync(readFileSync(join(folder, file))).toString());
      const name = file.replace(".json.gz", "");
      return {
        name,
        domain: domain ?? undefined,
        topics,
        reviews: reviews.map((pieces: Piece[]) => joined(pieces, name.endsWith("zh") ? "" : " ")),
      };
    });
}

const POLARITIES: Record<string, string> = { "+": "positive", "-": "negative", "0": "neutral" };

/** The project's own files, whose format training/README.md gives. */
export function readOwn(part: "calibration" | "held-out"): LabelledSet[] {
  const folder = inPackage("training", "labelled", part);
  return readdirSync(folder)
    .sort()
    .map((file) => {
      const text = readFileSync(join(folder, file), "utf8");
      const topics = Array.from(text.matchAll(/^@ (.+?) = (.+)/gm), ([, name, words]) => [name, words.split(", ")]);
      const pieceOf = (written: string): Piece => {
        const [text, about, sign] = written.split("|");
        return { text, labels: about?.split(";").map((topic) => [topic.trim(), POLARITIES[sign]]) ?? [] };
      };
      const reviews = Array.from(text.matchAll(/^[a-z]{2} (.+)/gm), ([, line]) =>
        joined(line.split(/[[\]]/).map(pieceOf), ""),
      );
      return { name: file.replace(".txt", ""), topics: Object.fromEntries(topics), reviews };
    });
}

/** Whether two of a product's terms name one thing, as "battery" and "battery life" do. */
function sameThing(first: string, second: string): boolean {
  const [a, b] = [first, second].map((term) => ` ${term.split(/[ -]+/).map(singular).join(" ")} `);
  return a.includes(b) || b.includes(a);
}

/** The labelled things that a camera has. Those that are one matter to an owner make one topic, as in the panel. */
const CAMERA_TOPICS = [
  "picture,photo,image,color,resolution,exposure",
  "screen,lcd,display",
  "control,button,menu,interface,navigation",
  "manual,instruction,documentation",
  "size,weight",
  "battery,charger",
  "lens,zoom",
  "focus,autofocus",
  "memory,storage",
  "support,customer service,warranty",
  "speed,shutter",
  ..."price flash viewfinder video software design construction strap".split(" "),
].map((things) => things.split(","));
const topicOf = (thing: string): string => CAMERA_TOPICS.find((things) => things.includes(thing))?.[0] ?? thing;

/** Two files mark no reviews, and are cut into runs of this many sentences. */
const USUAL_REVIEW = 10;
const ADDED_COMPLAINTS: Record<string, Record<string, number[]>> = added.complaints;

function cameraReviews(name: string, file: string, withAdded: boolean): Piece[][] {
  const sentenceOf = (line: string): Piece[] => {
    const [marks, text] = line.split(/##(.*)/s);
    const labels = [...marks.matchAll(/([^,[\]{}]+)[[{]([+-])\d?[\]}]/g)].flatMap(([, term, sign]) =>
      added.things
        .filter((thing) => sameThing(term.trim().toLowerCase(), thing))
        .map((thing): [string, string] => [topicOf(thing), POLARITIES[sign]]),
    );
    return text === undefined ? [] : [{ text: text.trim(), labels }];
  };
  const marked = file.split(/^\[t\].*$/m).map((review) => review.split("\n").flatMap(sentenceOf));
  const sentences = marked.flat();
  for (const [thing, positions] of Object.entries((withAdded && ADDED_COMPLAINTS[name]) || {})) {
    for (const position of positions) sentences[position]?.labels.push([topicOf(thing), "negative"]);
  }
  if (marked.length > 2) return marked.filter((review) => review.length > 0);
  return sentences.flatMap((_, at) => (at % USUAL_REVIEW === 0 ? [sentences.slice(at, at + USUAL_REVIEW)] : []));
}

/** Whole reviews of the four cameras of Hu and Liu and of Ding, Liu and Yu, with their own labels and with more. */
export function readCameras(dataFolder: string): LabelledSet[] {
  const files = ["hu-liu-2004", "ding-liu-yu-2008"].flatMap((folder) =>
    readdirSync(join(dataFolder, "opinions", folder))
      .filter((name) => /^(?:Canon|Nikon)/.test(name))
      .map((name) => ({ name, text: readFileSync(join(dataFolder, "opinions", folder, name), "utf8") })),
  );
  return [false, true].map((withAdded) => ({
    name: withAdded ? "cameras, with added labels" : "cameras",
    topics: Object.fromEntries(CAMERA_TOPICS.map((things) => [things[0], things])),
    reviews: files
      .flatMap(({ name, text }) => cameraReviews(name, text, withAdded))
      .map((pieces) => joined(pieces, "\n")),
  }));
}
