import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { Client, remoteConnection } from "../../../lib/clients/api-client/client.ts";
import { uploadMarket } from "../../../lib/clients/api-client/upload.ts";
import { wholeNumber } from "../../../lib/clients/command/options.ts";
import { seededRandom } from "../../../lib/core/random.ts";
import { type FolderLayout, folderLayout } from "../../../lib/hosts/embedded/data-folder.ts";
import { versionKey } from "../../../lib/markets/service/layout.ts";
import { serve } from "../../../test/support/command.ts";
import { prepareScan, searchIndexOf } from "../scan.ts";
import { SHAPES, shapeItemId, writeShape } from "../shapes.ts";
import { writeCity } from "./city.ts";
import { coldStart, TOP_K_BUNDLE } from "./cold-start.ts";

const TOKEN = "token-for-the-benchmark";

const program = new Command("npm run bench:service --")
  .description("Times whole uploads and whole requests through the service as built.")
  .argument("[DATA_FOLDER]", "a folder with markets/albany, to upload that too")
  .addOption(
    new Option("--shapes <names...>", "the made-up markets to run")
      .choices(Object.keys(SHAPES))
      .default(Object.keys(SHAPES)),
  )
  .option("--no-shapes", "run none of them")
  .option("--items <count>", "run each shape at this size", wholeNumber(1, 10_000_000))
  .option("--reviews <count>", "repeat Albany until it has this many reviews", wholeNumber(1, 10_000_000))
  .option("--requests <count>", "warm requests to time", wholeNumber(1, 1_000_000), 500)
  .option("--starts <count>", "cold starts to take the median of", wholeNumber(1, 100), 5)
  .parse();
const options = program.opts();

async function meanMs(times: number, work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  for (let done = 0; done < times; done++) await work();
  return (performance.now() - startedAt) / times;
}

async function peakMemory({ log }: FolderLayout): Promise<string> {
  const peaks = new Map<string, number>();
  for (const line of (await readFile(log, "utf8")).trim().split("\n")) {
    const { function: name, peakMemoryMb } = JSON.parse(line);
    if (peakMemoryMb) peaks.set(name, Math.max(peaks.get(name) ?? 0, peakMemoryMb));
  }
  return [...peaks].map(([name, megabytes]) => `${name} ${megabytes} MB`).join(", ");
}

async function timeRequests(client: Client, layout: FolderLayout, version: string): Promise<void> {
  const bytes = await readFile(join(layout.data, versionKey("bench", version, "index")));
  const { index, needs } = searchIndexOf(bytes);
  const random = seededRandom(1);
  const anyItem = () => Math.floor(random() * index.itemCount);
  const scan = prepareScan(index, needs);
  const ask = () =>
    client.call("GET /v1/markets/{market}/competitors", { market: "bench", query: { item: shapeItemId(anyItem()) } });

  await meanMs(3, () => scan(anyItem()));
  const scanMs = await meanMs(10, () => scan(anyItem()));
  await meanMs(options.requests, ask);
  const requestMs = await meanMs(options.requests, ask);
  console.log(
    `  warm top-10 over HTTP: ${requestMs.toFixed(2)} ms, 1/${(scanMs / requestMs).toFixed(0)} of a scan (${scanMs.toFixed(0)} ms)`,
  );
  const cold = await coldStart(layout, "bench", shapeItemId(anyItem()), options.starts);
  console.log(
    `  cold start to first answer: ${cold.ms} ms, ${cold.memoryMb} MB, with an index of ${(bytes.length / 2 ** 20).toFixed(0)} MB`,
  );
}

/** Each market gets a new service, so that its times include starting the workers. */
async function benchmark(name: string, write: (folder: string) => Promise<string>, thenAsk: boolean): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), "compset-bench-"));
  const marketFile = await write(join(scratch, "files"));
  const layout = folderLayout(join(scratch, "data"));
  const server = await serve(["--data", layout.root], { env: { COMPSET_TOKEN: TOKEN } });
  try {
    const client = new Client(remoteConnection({ url: server.url, token: TOKEN }));
    const startedAt = performance.now();
    const { error, version, items, reviews } = await uploadMarket(client, marketFile, { market: "bench" });
    if (error || !version) throw new Error(error?.message);
    console.log(
      `${name}: ${items} items, ${reviews} reviews\n  upload to ready: ${((performance.now() - startedAt) / 1000).toFixed(1)} s`,
    );
    if (thenAsk) await timeRequests(client, layout, version);
  } finally {
    await server.stop();
    console.log(`  peak memory: ${await peakMemory(layout)}`);
    await rm(scratch, { recursive: true });
  }
}

console.log(`The top-k bundle: ${((await stat(TOP_K_BUNDLE)).size / 1000).toFixed(0)} KB`);
for (const name of options.shapes || []) {
  const shape = { ...SHAPES[name], items: options.items ?? SHAPES[name].items };
  await benchmark(name, (folder) => writeShape("bench", shape, folder), true);
}
if (program.args[0]) {
  const albany = resolve(process.env.INIT_CWD ?? ".", program.args[0], "markets", "albany");
  await benchmark("albany", (folder) => writeCity(albany, folder, options.reviews), false);
}
