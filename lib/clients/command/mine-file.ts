import { pipeline } from "node:stream/promises";
import { InputError, LimitError } from "../../core/errors.ts";
import { counted, whole } from "../../core/wording.ts";
import { createMiner, type Miner, type Polarity, type Review, type ReviewSpec } from "../../markets/reviews/index.ts";
import { readBytes, readText } from "../../markets/tables/formats/bytes.ts";
import { columnKey, fileSource, htmlToText, type TableSource } from "../../markets/tables/index.ts";
import { TABLE_LIMITS } from "../../markets/tables/limits.ts";
import { languageModel } from "../../platform/model/language-model.ts";
import { say } from "./terminal.ts";

const MOST_ERRORS_SHOWN = 10;

export interface MinedLine {
  opinions: Record<string, Polarity>;
  error?: string;
  language?: string;
  needs?: string[];
  confidence?: Record<string, number>;
  sentences?: Record<string, string>;
}

export interface MineSettings {
  explain?: boolean;
  /** The top of the scale that `rating` is on. The bottom is 1. */
  bestRating?: number;
}

const TEXTS = ["text", "title", "liked", "disliked"] as const;

type Line = Review | { error: string };

function parseLine(line: string, number: number, bestRating: number): Line {
  let record: unknown;
  try {
    record = JSON.parse(line);
  } catch {
    return { error: `line ${number}: this is not JSON. Write each review on one line, as {"text": "…"}` };
  }
  const fields = new Map(Object.entries(record ?? {}).map(([key, value]) => [columnKey(key), value]));
  if (!["text", "liked", "disliked"].some((key) => fields.has(key))) {
    return { error: `line ${number}: there is no "text"` };
  }
  const review: Review = {};
  for (const key of TEXTS) {
    const value = fields.get(key) ?? "";
    if (typeof value === "string") review[key] = htmlToText(value);
    else if (key !== "title") return { error: `line ${number}: "${key}" is not a string` };
  }
  const stars = Number.parseFloat(String(fields.get("rating")));
  if (stars >= 1 && stars <= bestRating) review.rating = (stars - 1) / (bestRating - 1);
  return review;
}

async function* readLines(source: TableSource, bestRating: number): AsyncGenerator<Line[]> {
  const file = source.name;
  const reading = { file, wanted: [], optional: [], limits: TABLE_LIMITS };
  let number = 0;
  let unfinished = "";
  const parseAll = (lines: string[]): Line[] =>
    lines.flatMap((line) => {
      number++;
      return line.trim() === "" ? [] : parseLine(line, number, bestRating);
    });
  for await (const text of readText(readBytes(source, reading), file)) {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    if (lines[0].length > TABLE_LIMITS.rowLength) {
      const limit = whole(TABLE_LIMITS.rowLength);
      throw new LimitError(`line ${number + 1} is longer than ${limit} characters, the limit`, { file });
    }
    unfinished = lines.pop() ?? "";
    yield parseAll(lines);
  }
  yield parseAll([unfinished]);
}

async function mineLine(miner: Miner, line: Line, explain: boolean): Promise<MinedLine> {
  if ("error" in line) return { opinions: {}, error: line.error };
  const { language, needs, opinions } = await miner.mine(line);
  const polarities = Object.fromEntries(opinions.map(({ feature, polarity }) => [feature, polarity]));
  if (!explain) return { opinions: polarities };
  return {
    opinions: polarities,
    language,
    needs: needs.map((at) => miner.needs[at]).map(({ feature, value }) => (value ? `${feature}=${value}` : feature)),
    confidence: Object.fromEntries(opinions.map(({ feature, confidence }) => [feature, Number(confidence.toFixed(2))])),
    sentences: Object.fromEntries(
      opinions.filter(({ polarity }) => polarity !== "neutral").map(({ feature, sentence }) => [feature, sentence]),
    ),
  };
}

/** One result for each line of a JSON Lines file. */
export async function* mineLines(
  spec: ReviewSpec,
  source: TableSource,
  { explain = false, bestRating = 5 }: MineSettings = {},
): AsyncGenerator<MinedLine> {
  const miner = await createMiner(spec, languageModel);
  for await (const lines of readLines(source, bestRating)) {
    for (const line of lines) yield await mineLine(miner, line, explain);
  }
}

/** Prints a line for each line of the file. A bad line doesn't stop the rest, but the command then fails. */
export async function mineFile(spec: ReviewSpec, file: string, settings: MineSettings): Promise<void> {
  const source = file === "-" ? { name: "standard input", open: () => process.stdin } : fileSource(file);
  let bad = 0;
  async function* output(): AsyncGenerator<string> {
    for await (const result of mineLines(spec, source, settings)) {
      if (result.error && ++bad <= MOST_ERRORS_SHOWN) say(`${source.name}: ${result.error}`);
      yield `${JSON.stringify(result)}\n`;
    }
  }
  await pipeline(output, process.stdout, { end: false });
  if (bad > 0) {
    throw new InputError(`${counted(bad, "line")} could not be read`, { file: source.name });
  }
}
