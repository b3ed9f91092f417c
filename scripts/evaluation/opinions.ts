import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type MinedLine, mineLines } from "../../lib/clients/command/mine-file.ts";
import { table } from "../../lib/clients/command/terminal.ts";
import { mean } from "../../lib/core/sums.ts";
import { resolveSpec } from "../../lib/markets/reviews/index.ts";
import { memorySource } from "../../lib/markets/tables/index.ts";
import { featuresOf, type LabelledSet, readCameras, readOwn, readPanel } from "./reviews/labelled-sets.ts";
import { type Scores, scoresOf } from "./reviews/scores.ts";

/** The languages of the panel that release 0.2.0 read. */
const READ_BY_RULES = /-(?:en|es|nl)$/;

const linesOf = ({ reviews }: LabelledSet): string => reviews.map(({ text }) => JSON.stringify({ text })).join("\n");

/** Goes through what `compset mine --explain` runs. */
export async function minedHere(set: LabelledSet): Promise<MinedLine[]> {
  const spec = resolveSpec({ domain: set.domain, features: featuresOf(set) });
  const lines = [];
  for await (const line of mineLines(spec, memorySource("reviews.jsonl", linesOf(set)), { explain: true }))
    lines.push(line);
  return lines;
}

/** Runs another release's command, as a baseline. */
function minedBy(command: string, set: LabelledSet): MinedLine[] {
  const folder = mkdtempSync(join(tmpdir(), "compset-opinions-"));
  const market = {
    market: "labelled",
    domain: set.domain,
    reviews: { file: "reviews.csv", item: "item", text: "text" },
    features: featuresOf(set),
  };
  writeFileSync(join(folder, "market.yaml"), JSON.stringify(market));
  const args = [command, "mine", "--explain", "--market", join(folder, "market.yaml"), "-"];
  const output = execFileSync(process.execPath, args, { input: linesOf(set), encoding: "utf8", maxBuffer: 2 ** 28 });
  rmSync(folder, { recursive: true });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const meanOf = (all: Scores[]): Scores => ({
  f1: mean(all.map(({ f1 }) => f1)),
  right: mean(all.map(({ right }) => right)),
  quoted: mean(all.map(({ quoted }) => quoted)),
});

async function rowsOf(
  part: string,
  dataFolder: string,
  mine: (set: LabelledSet) => Promise<MinedLine[]>,
): Promise<[string, Scores][]> {
  const sets =
    part === "panel"
      ? readPanel(dataFolder)
      : part === "cameras"
        ? readCameras(dataFolder)
        : readOwn(part as "held-out");
  const lines: MinedLine[][] = [];
  for (const set of sets) lines.push(await mine(set));
  const each = sets.map((set, at): [string, Scores] => [set.name, scoresOf([set], lines[at])]);
  if (part === "cameras") return each;
  if (part !== "panel") return [[`our own, ${part}`, scoresOf(sets, lines.flat())]];
  const byRules = each.filter(([name]) => READ_BY_RULES.test(name));
  return [
    ...each,
    ["panel, mean", meanOf(each.map(([, scores]) => scores))],
    ["panel, en, es and nl", meanOf(byRules.map(([, scores]) => scores))],
  ];
}

/** `args` may name parts, and the `compset.js` of another release to measure in place of this one. */
export async function evaluate(dataFolder: string, args: string[]): Promise<void> {
  const command = args.find((arg) => arg.endsWith(".js"));
  const named = args.filter((arg) => arg !== command);
  const rows: [string, Scores][] = [];
  for (const part of named.length > 0 ? named : ["panel", "cameras", "held-out"]) {
    rows.push(...(await rowsOf(part, dataFolder, async (set) => (command ? minedBy(command, set) : minedHere(set)))));
  }
  const column = (title: string, key: keyof Scores) => ({
    title,
    cell: ([, scores]: [string, Scores]) => scores[key].toFixed(3),
    align: "right" as const,
  });
  console.log(
    table(rows, [
      { title: "Set", cell: ([name]) => name },
      column("Opinion F1", "f1"),
      column("Quotes right", "right"),
      column("Complaints quoted", "quoted"),
    ]),
  );
}
