import { Command } from "commander";
import { wholeNumber } from "../../lib/clients/command/options.ts";
import { whole } from "../../lib/core/wording.ts";
import { type Clause, encodeText } from "../../lib/markets/reviews/encoding/clauses.ts";
import { keyOf, packEncoded } from "../../lib/markets/reviews/encoding/packed-clauses.ts";
import { createMiner, domainSpec } from "../../lib/markets/reviews/index.ts";
import { fileSource, htmlToText, readTable } from "../../lib/markets/tables/index.ts";
import { singleCoreModel as model } from "../../lib/platform/model/language-model.ts";

const program = new Command("npm run bench:reader --")
  .description("Compares reading reviews with the base model's embedding of them in floats, one at a time on one core.")
  .argument("<file>", "a table of reviews")
  .argument("<column>", "the column that holds their text")
  .option("--reviews <count>", "how many to read, drawn evenly", wholeNumber(1, 1e6), 600)
  .parse();
const [file, column] = program.args;

const table = await readTable(fileSource(file));
const all: string[] = [];
for await (const batch of table.batches()) for (const { cells } of batch) all.push(cells[table.indexOf(column)]);
const step = Math.ceil(all.length / program.opts().reviews);
const texts = [...new Set(all.filter((_, at) => at % step === 0).map(htmlToText))];

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const miner = await createMiner(domainSpec("rentals"), model);
await model.embed(["This loads the base model."]);
const encoded = new Map<string, Clause[]>();
const seconds = { base: 0, encoding: 0, judging: 0 };
// They take turns, so that a busy spell hits all three.
for (const text of texts) {
  seconds.base += await secondsOf(() => model.embed([text]));
  seconds.encoding += await secondsOf(async () => encoded.set(keyOf(text), await encodeText(model, text)));
  seconds.judging += await secondsOf(() => miner.mine({ text }));
}
const reading = seconds.encoding + seconds.judging;
console.log(`The base model, which stops at 128 tokens: ${whole(texts.length / seconds.base)} reviews a second`);
console.log(`The reader: ${whole(texts.length / reading)} a second, ${(seconds.base / reading).toFixed(2)}× as many`);
console.log(`Judging stored encodings: ${whole(texts.length / seconds.judging)} a second`);
console.log(`Stored: ${whole(packEncoded(encoded).length / texts.length)} bytes a review`);
