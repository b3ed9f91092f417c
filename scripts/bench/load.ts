import { rm } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Client as Connection } from "undici";
import { compset, serve } from "../../test/support/command.ts";
import { reviewedMarket } from "../../test/support/markets.ts";
import { temporaryFolder, writeFiles } from "../../test/support/service.ts";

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
let elapsed = 0;
async function keepAsking(url: string): Promise<void> {
  const connection = new Connection(url);
  const headers = { authorization: `Bearer ${TOKEN}` };
  while (elapsed === 0) {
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
/** The load lasts until the last upload has ended. */
async function keepUploading(): Promise<void> {
  const startedAt = performance.now();
  for (; performance.now() < startedAt + seconds * 1000; uploads++) await upload();
  elapsed = (performance.now() - startedAt) / 1000;
}

try {
  await upload();
  await Promise.all([keepUploading(), ...Array.from({ length: connections }, () => keepAsking(server.url))]);
} finally {
  await server.stop();
  await rm(cwd, { recursive: true });
}

latencies.sort((a, b) => a - b);
const within = (share: number): string => latencies[Math.ceil(share * latencies.length) - 1].toFixed(1);
console.log(
  `${connections} connections for ${elapsed.toFixed(0)} s; ${MARKET.items} items and ${MARKET.reviews} reviews, made up`,
);
console.log(`Requests  ${latencies.length} (${Math.round(latencies.length / elapsed)} a second)`);
console.log(`Uploads   ${uploads}, and answers came from ${versions.size} versions`);
console.log(
  `Latency   median ${within(0.5)} ms, 95% ${within(0.95)} ms, 99% ${within(0.99)} ms, longest ${within(1)} ms`,
);
console.log(`Failures  ${failures.length}`, ...failures.slice(0, 10).map((failure) => `\n  ${failure}`));
if (versions.size < 2) console.log("No answer came from a new version.");
if (failures.length > 0 || versions.size < 2) process.exitCode = 1;
