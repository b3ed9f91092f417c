import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { routeKey } from "../../lib/api/route.ts";
import { ROUTES } from "../../lib/api/routes.ts";
import { Client, pause, type RequestOptions, remoteConnection } from "../../lib/clients/api-client/client.ts";
import { uploadMarket } from "../../lib/clients/api-client/upload.ts";
import { serveSampleSites } from "../../lib/clients/command/sample-sites.ts";
import { matchRoute } from "../../lib/hosts/embedded/gateway.ts";
import { serve } from "../../test/support/command.ts";
import { reviewedMarket } from "../../test/support/markets.ts";
import { OTHERS, quickQuestion, SAMPLE, type Scene, type User } from "./load/users.ts";

// Asks the built service quick questions without a pause: alone, and then while others use every route.

const { values } = parseArgs({
  options: {
    connections: { type: "string", default: "20" },
    seconds: { type: "string", default: "30" },
    items: { type: "string", default: "5000" },
  },
});
const [connections, seconds, items] = [values.connections, values.seconds, values.items].map(Number);
const reviews = 6 * items;
const token = "a-token-for-the-load-test";

// A query that is sent by POST runs the handler of its GET.
const unused = new Set(ROUTES.map(routeKey).filter((key) => !key.endsWith("/query")));
const failures: string[] = [];
const timesOf = new Map<string, number[]>();

class CountingClient extends Client {
  override request<Reply>(method: string, path: string, options?: RequestOptions): Promise<Reply> {
    unused.delete(matchRoute(method, path).match.routeKey);
    return super.request(method, path, options);
  }
}

/** Has `count` users go through rounds until it is over, and each through at least one. */
async function keepAt(
  scene: Scene,
  name: string,
  user: User,
  isOver: () => boolean,
  count = 1,
  pauseMs = 0,
): Promise<void> {
  const times: number[] = [];
  timesOf.set(name, times);
  let rounds = 0;
  const work = async (): Promise<void> => {
    do {
      const startedAt = performance.now();
      await user(scene, rounds++).catch(({ message }) => failures.push(`${name}: ${message}`));
      times.push(performance.now() - startedAt);
      if (pauseMs > 0) await pause(pauseMs);
    } while (!isOver());
  };
  await Promise.all(Array.from({ length: count }, work));
}

function after(milliseconds: number): () => boolean {
  const end = performance.now() + milliseconds;
  return () => performance.now() > end;
}

async function load(scene: Scene): Promise<void> {
  for (const file of [join(scene.folder, "market.yaml"), SAMPLE]) await uploadMarket(scene.client, file);
  await keepAt(scene, "quick questions, alone", quickQuestion, after(seconds * 200), connections);

  const isTime = after(seconds * 1000);
  let areOthersDone = false;
  const asking = keepAt(scene, "quick questions, in the mix", quickQuestion, () => areOthersDone, connections);
  await Promise.all(OTHERS.map(({ name, user, count, pauseMs }) => keepAt(scene, name, user, isTime, count, pauseMs)));
  areOthersDone = true;
  await asking;
}

const folder = await mkdtemp(join(tmpdir(), "compset-load-"));
for (const [name, text] of Object.entries(reviewedMarket({ items, reviews })))
  await writeFile(join(folder, name), text);
const sites = await serveSampleSites();
const allowed = sites.allowHosts.flatMap((host) => ["--allow-host", host]);
const server = await serve(["--data", join(folder, "data"), ...allowed], { env: { COMPSET_TOKEN: token } });
// Nothing is tried twice, so that every failure shows.
const client = new CountingClient({ ...remoteConnection({ url: server.url, token }), recover: async () => false });
const versions = new Set<string>();
try {
  await load({ client, items, folder, sites, versions });
} finally {
  await Promise.all([server.stop(), sites.close()]);
  await rm(folder, { recursive: true });
}

console.log(`${connections} connections; a made-up market of ${items} items and ${reviews} reviews`);
const rows = [...timesOf].map(([name, times]) => {
  times.sort((a, b) => a - b);
  const within = (share: number): number => Math.round(times[Math.ceil(share * times.length) - 1]);
  return [name, { rounds: times.length, "median ms": within(0.5), "99% ms": within(0.99), "longest ms": within(1) }];
});
console.table(Object.fromEntries(rows));

if (versions.size < 2) failures.push("No answer came from a new version.");
for (const key of unused) failures.push(`Nobody used ${key}.`);
console.log(
  `${ROUTES.length - unused.size} routes, answers from ${versions.size} versions, ${failures.length} failures`,
);
for (const failure of [...new Set(failures)].slice(0, 20)) console.log(`  ${failure}`);
if (failures.length > 0) process.exitCode = 1;
