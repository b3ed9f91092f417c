import { rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Client as Connection } from "undici";
import { compset, serve } from "../support/command.ts";
import { reviewedMarket } from "../support/markets.ts";
import { temporaryFolder, writeFiles } from "../support/service.ts";

// Asks the built service without a pause, on many connections, while its market is uploaded again and again.

const { values } = parseArgs({
  options: { connections: { type: "string", default: "50" }, seconds: { type: "string", default: "30" } },
});
const [connections, seconds] = [values.connections, values.seconds].map(Number);
const MARKET = { items: 2_000, reviews: 30_000 };
const TOKEN = "a-token-for-the-load-test";

const latencies: number[] = [];
const versions = new Set<string>();
const failures: string[] = [];

function question(number: number): string {
  const [item, rival] = [7 * number, 7 * number + 1].map((row) => `a${row % MARKET.items}`);
  if (number % 50 === 0) return "";
  return number % 10 === 0 ? `/versus?item=${item}&rival=${rival}` : `/competitors?item=${item}`;
}

let asked = 0;
async function keepAsking(url: string, until: number): Promise<void> {
  const connection = new Connection(url);
  const headers = { authorization: `Bearer ${TOKEN}` };
  while (performance.now() < until) {
    const path = `/v1/markets/inns${question(asked++)}`;
    const startedAt = performance.now();
    try {
      const { statusCode, body } = await connection.request({ method: "GET", path, headers });
      const reply = await body.json();
      if (statusCode === 200) versions.add(reply.version);
      else failures.push(`${path}: ${statusCode} ${reply.detail}`);
    } catch (error) {
      failures.push(`${path}: ${error}`);
    }
    latencies.push(performance.now() - startedAt);
  }
  await connection.close();
}

const cwd = await temporaryFolder();
await writeFiles(cwd, reviewedMarket(MARKET));
const server = await serve(["--data", join(cwd, "data")], { env: { COMPSET_TOKEN: TOKEN } });
let uploads = 0;
async function upload(): Promise<void> {
  const env = { COMPSET_URL: server.url, COMPSET_TOKEN: TOKEN };
  const { status, stderr } = await compset(["upload", "market.yaml"], { cwd, env });
  if (status !== 0) failures.push(`upload: ${stderr}`);
}
async function keepUploading(until: number): Promise<void> {
  for (; performance.now() < until; uploads++) await upload();
}

try {
  await upload();
  const until = performance.now() + seconds * 1000;
  await Promise.all([
    keepUploading(until),
    ...Array.from({ length: connections }, () => keepAsking(server.url, until)),
  ]);
} finally {
  await server.stop();
  await rm(cwd, { recursive: true });
}

latencies.sort((a, b) => a - b);
const within = (share: number): string => latencies[Math.ceil(share * latencies.length) - 1].toFixed(1);
console.log(
  `${connections} connections for ${seconds} s; ${MARKET.items} items and ${MARKET.reviews} reviews, made up`,
);
console.log(`Requests  ${latencies.length} (${Math.round(latencies.length / seconds)} a second)`);
console.log(`Uploads   ${uploads}, and answers came from ${versions.size} versions`);
console.log(
  `Latency   median ${within(0.5)} ms, 95% ${within(0.95)} ms, 99% ${within(0.99)} ms, longest ${within(1)} ms`,
);
console.log(`Failures  ${failures.length}`, ...failures.slice(0, 10).map((failure) => `\n  ${failure}`));
if (versions.size < 2) console.log("No upload ended under load, so the run shows nothing. Give it more --seconds.");
if (failures.length > 0 || versions.size < 2) process.exitCode = 1;
