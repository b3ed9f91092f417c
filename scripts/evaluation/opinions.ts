import { join } from "node:path";
import { fileURLToPath } from "node:url";
import model from "wink-eng-lite-web-model";
import winkNLP from "wink-nlp";
import { mineLines } from "../../lib/clients/command/mine-file.ts";
import { table } from "../../lib/clients/command/terminal.ts";
import { mean } from "../../lib/core/sums.ts";
import { draftMarketFromFiles } from "../../lib/markets/draft/local.ts";
import { featureNamed } from "../../lib/markets/engine/features/feature.ts";
import type { ScalarFeature } from "../../lib/markets/engine/features/scalar.ts";
import { smoothedOpinion } from "../../lib/markets/engine/features/scales.ts";
import { openMarket, rowOf } from "../../lib/markets/engine/market.ts";
import { buildMarketFromFile, readMarketFile } from "../../lib/markets/indexing/local.ts";
import * as reviews from "../../lib/markets/reviews/index.ts";
import { fileSource, htmlToText, memorySource, readList, readTable } from "../../lib/markets/tables/index.ts";
import {
  featuresOf,
  type Labelled,
  readHotels,
  readMams,
  readProducts,
  readTranslations,
} from "../training/labelled-sets.ts";
import { createBaseline, HOTEL_KEYWORDS, holds, RESTAURANT_KEYWORDS, splitKeywords } from "./opinions-baseline.ts";
import { quotes, type Result } from "./opinions-quotes.ts";

const TUNING_LINES = { hotels: 1000, translations: 1150 };
const TRANSLATIONS = ["en", "es", "fr", "de", "pt", "nl"];
const LONG_REVIEW_WORDS = 8;
const FEWEST_REVIEWS = 20;

type Answered = Labelled & { got: Record<string, string>; quoted?: string[] };

/** Goes through what `compset mine` runs. */
async function mined(spec: reviews.ReviewSpec, rows: Labelled[]): Promise<Answered[]> {
  const file = memorySource("reviews.jsonl", rows.map(({ text, title }) => JSON.stringify({ text, title })).join("\n"));
  const lines = [];
  for await (const batch of mineLines(spec, file, { explain: true })) lines.push(...batch);
  return lines.map(({ opinions, sentences = {} }, at) => ({
    ...rows[at],
    got: opinions,
    quoted: Object.keys(sentences),
  }));
}

function guessed(keywords: Record<string, string[]>, rows: Labelled[]): Answered[] {
  const baseline = createBaseline(keywords);
  return rows.map((row) => ({ ...row, got: baseline(row.text) }));
}

const pairs = (rows: Answered[], features: string[]) =>
  rows.flatMap(({ gold, got }) => features.map((feature) => ({ gold: gold.get(feature), got: got[feature] })));

function mentionF1(rows: Answered[], features: string[]): number {
  const all = pairs(rows, features);
  const both = all.filter(({ gold, got }) => gold && got).length;
  return (2 * both) / (all.filter(({ gold }) => gold).length + all.filter(({ got }) => got).length);
}

function balancedRecall(rows: Answered[], features: string[]): number {
  const found = pairs(rows, features).filter(({ got }) => got);
  const recall = (polarity: string) =>
    mean(found.filter(({ gold }) => gold === polarity).map(({ got }) => Number(got === polarity)));
  return (recall("positive") + recall("negative")) / 2;
}

async function hotels(dataFolder: string): Promise<Result[]> {
  const rows = readHotels(dataFolder).slice(TUNING_LINES.hotels);
  const features = Object.keys(HOTEL_KEYWORDS);
  const [plain, ours] = [guessed(splitKeywords(HOTEL_KEYWORDS), rows), await mined(reviews.domainSpec("hotels"), rows)];
  return [
    ["Hotels: micro-F1 of mentions", mentionF1(plain, features), mentionF1(ours, features)],
    ["Hotels: mean recall of both polarities", balancedRecall(plain, features), balancedRecall(ours, features)],
  ];
}

async function restaurants(dataFolder: string): Promise<Result[]> {
  const rows = readMams(dataFolder, "test");
  const macroF1 = (answers: Answered[]) =>
    mean(Object.keys(RESTAURANT_KEYWORDS).map((one) => mentionF1(answers, [one])));
  const features = Object.keys(RESTAURANT_KEYWORDS);
  const plain = guessed(splitKeywords(RESTAURANT_KEYWORDS), rows);
  const spec = reviews.domainSpec("restaurants");
  const ours = await mined(spec, rows);
  return [
    ["MAMS test: macro-F1 of mentions", macroF1(plain), macroF1(ours)],
    ["MAMS test: mean recall of both polarities", balancedRecall(plain, features), balancedRecall(ours, features)],
  ];
}

async function languages(dataFolder: string): Promise<Result[]> {
  const features = Object.keys(RESTAURANT_KEYWORDS);
  const results: Result[] = [];
  for (const language of TRANSLATIONS) {
    const rows = readTranslations(dataFolder, language).slice(TUNING_LINES.translations);
    const ours = await mined(reviews.domainSpec("restaurants"), rows);
    const complaints = ours.flatMap(({ gold, got, quoted = [] }) =>
      features
        .filter((feature) => got[feature] === "negative" && quoted.includes(feature))
        .map((feature) => Number(gold.get(feature) === "negative")),
    );
    const labelled = pairs(ours, features).filter(({ gold }) => gold === "negative").length;
    results.push(
      [`M-ABSA ${language}: micro-F1 of mentions`, undefined, mentionF1(ours, features)],
      [`M-ABSA ${language}: mean recall of both polarities`, undefined, balancedRecall(ours, features)],
      [`M-ABSA ${language}: quoted complaints that are right`, undefined, mean(complaints)],
      [`M-ABSA ${language}: complaints that are quoted`, undefined, complaints.filter(Boolean).length / labelled],
    );
  }
  return results;
}

/** With the topics that `init` drafts. */
async function topics(dataFolder: string): Promise<Result[]> {
  const path = join(dataFolder, "exports", "google-play-banks.csv.gz");
  const { definition } = await draftMarketFromFiles([path]);
  const miner = reviews.createMiner(reviews.resolveSpec(definition));
  const long = (await readColumns(path, ["review"])).filter(
    ([text]) => text.trim().split(/\s+/).length >= LONG_REVIEW_WORDS,
  );
  const share = mean(long.map(([text]) => Number(miner.mine({ text }).opinions.length > 0)));
  return [[`Banking apps: reviews of ${LONG_REVIEW_WORDS} words or more with a topic`, undefined, share]];
}

async function cameras(dataFolder: string): Promise<Result[]> {
  const plain: Answered[] = [];
  const ours: Answered[] = [];
  const plainAsked: Answered[] = [];
  const oursAsked: Answered[] = [];
  for (const product of readProducts(dataFolder, "cameras")) {
    const features = featuresOf(product);
    const keywords = Object.fromEntries(Object.keys(features).map((term) => [term, [term]]));
    plain.push(...guessed(keywords, product.sentences));
    const spec = reviews.resolveSpec({ domain: "cameras", features });
    ours.push(...(await mined(spec, product.sentences)));

    // One line for each label, with its feature as the title. The baseline reads a missing one as the first word.
    const asked = product.sentences.flatMap(({ text, gold }) =>
      [...gold].map((label) => ({ text, title: label[0], gold: new Map([label]) })),
    );
    const prefixed = asked.map((row) =>
      holds(row.text, row.title) ? row : { ...row, text: `${row.title} ${row.text}` },
    );
    plainAsked.push(...guessed(keywords, prefixed));
    oursAsked.push(...(await mined(spec, asked)));
  }
  const accuracy = (answers: Answered[], counts: (text: string, term: string) => boolean) =>
    mean(
      answers.flatMap(({ text, gold, got }) =>
        [...gold].filter(([term]) => counts(text, term)).map(([term, polarity]) => Number(got[term] === polarity)),
      ),
    );
  const always = () => true;
  return [
    ["Four cameras: accuracy, every label, feature given", accuracy(plainAsked, always), accuracy(oursAsked, always)],
    ["Four cameras: text alone, where it names the feature", accuracy(plain, holds), accuracy(ours, holds)],
    ["Four cameras: text alone, every label", accuracy(plain, always), accuracy(ours, always)],
  ];
}

async function readColumns(path: string, names: string[]): Promise<string[][]> {
  const file = await readTable(fileSource(path));
  const columns = names.map((name) => file.indexOf(name));
  const rows: string[][] = [];
  for await (const batch of file.batches()) for (const { cells } of batch) rows.push(columns.map((at) => cells[at]));
  return rows;
}

function spearman(first: number[], second: number[]): number {
  const centredRanks = (all: number[]) => all.map((one) => all.reduce((sum, other) => sum + Math.sign(one - other), 0));
  const dot = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  const [a, b] = [centredRanks(first), centredRanks(second)];
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The best of a few turns each, taken in rotation so that a busy spell hits both. */
function reviewsASecond(texts: string[], readers: ((text: string) => unknown)[]): number[] {
  const best = readers.map(() => 0);
  for (let turn = 0; turn < 3; turn++) {
    for (const [at, read] of readers.entries()) {
      const start = process.cpuUsage();
      for (const text of texts) read(text);
      const { user, system } = process.cpuUsage(start);
      best[at] = Math.max(best[at], (texts.length * 1e6) / (user + system));
    }
  }
  return best;
}

async function albany(dataFolder: string): Promise<Result[]> {
  const folder = join(dataFolder, "markets", "albany");
  const { definition } = await readMarketFile(
    fileURLToPath(new URL("../../examples/airbnb/market.yaml", import.meta.url)),
  );
  const market = openMarket((await buildMarketFromFile({ definition, folder })).index);
  const cleanliness = featureNamed(market.features, "cleanliness") as ScalarFeature;

  const rows = await readColumns(join(folder, "reviews.csv.gz"), ["listing_id", "comments"]);
  const texts = rows.map(([, text]) => htmlToText(text));
  const baseline = createBaseline(splitKeywords({ cleanliness: HOTEL_KEYWORDS.cleanliness }));
  const answers = new Map<string, (string | undefined)[]>(rows.map(([id]) => [id, []]));
  for (const [at, [id]] of rows.entries()) answers.get(id)?.push(baseline(texts[at]).cleanliness);
  const mentionsIn = (polarities: (string | undefined)[] = []) =>
    polarities.filter(Boolean).map((polarity) => Number(polarity === "positive"));
  const share = mean(mentionsIn([...answers.values()].flat()));

  const listings = await readColumns(join(folder, "listings.csv"), ["id", "review_scores_cleanliness", "amenities"]);
  const rated = listings.filter(([id, stars]) => stars && (answers.get(id)?.length ?? 0) >= FEWEST_REVIEWS);
  const stars = rated.map(([, given]) => Number(given));
  const plain = rated
    .map(([id]) => mentionsIn(answers.get(id)))
    .map((mentions) => smoothedOpinion(mentions.filter(Boolean).length, mentions.length, share));
  const ours = rated.map(([id]) => cleanliness.score(cleanliness.cell(rowOf(market, id))));

  const general = reviews.resolveSpec(definition);
  const valuesOf = reviews.createValueMapper(
    general.features.find(({ name }) => name === "amenities") ?? { values: [] },
  );
  const amenities = listings.flatMap(([, , cell]) => readList(cell).flatMap(valuesOf));
  const spec = reviews.withMarketValues(general, new Map([["amenities", amenities]]));
  const miner = reviews.createMiner(spec);
  const english = texts.filter((text) => miner.mine({ text }).language === "en");
  const wink = winkNLP(model, ["sbd", "pos"]);
  const [tagging, mining] = reviewsASecond(english, [(text) => wink.readDoc(text), (text) => miner.mine({ text })]);
  return [
    [
      `Albany: Spearman with cleanliness stars, ${rated.length} listings`,
      spearman(plain, stars),
      spearman(ours, stars),
    ],
    [
      `Albany: English reviews a second, against wink-nlp's tagging (${(mining / tagging).toFixed(1)}×)`,
      tagging,
      mining,
    ],
  ];
}

const PARTS = { hotels, restaurants, cameras, quotes, languages, topics, albany };

/** Runs the parts that `args` names, or all of them. */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const results: Result[] = [];
  for (const [name, run] of Object.entries(PARTS)) {
    if (args.length === 0 || args.includes(name)) results.push(...(await run(dataFolder)));
  }
  const shown = (figure?: number) =>
    figure === undefined ? "" : figure > 1 ? Math.round(figure).toLocaleString("en") : figure.toFixed(3);
  console.log(
    table(results, [
      { title: "Measure", cell: ([measure]) => measure },
      { title: "Baseline", cell: ([, baseline]) => shown(baseline), align: "right" },
      { title: "Compset", cell: ([, , compset]) => shown(compset), align: "right" },
    ]),
  );
}
