import { Command } from "commander";
import { chromium } from "playwright-core";
import { findChromium, WAITING } from "../../test/clients/web/support.ts";
import { compset, serve } from "../../test/support/command.ts";

const TOKEN = "token-for-the-benchmark";
const REPEATS = 5;

const program = new Command("npm run bench:features --")
  .description("Times each answer about a market through the API, the command and the app. It needs Chromium.")
  .argument("<data>", "a data folder, as for `compset --data`")
  .argument("<market>", "a market in it, with dated reviews")
  .argument("<item>", "the id of the item to ask about")
  .parse();
const [data, market, item] = program.args;

/** The median time on the clock, after a first go that warms what can be warmed. */
async function timed(work: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let go = 0; go <= REPEATS; go++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Math.round(times.slice(1).sort((a, b) => a - b)[REPEATS >> 1]);
}

const service = await serve(["--data", data], { env: { COMPSET_TOKEN: TOKEN } });
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-background-networking"] });
const page = await browser.newPage();
const address = (path: string) =>
  `markets/${market}${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ item })}`;

async function ask(route: string) {
  const response = await fetch(`${service.url}/v1/${address(route)}`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function run(command: string, ...args: string[]): Promise<void> {
  const { status, stderr } = await compset([command, market, item, ...args, "--data", data]);
  if (status !== 0) throw new Error(stderr);
}

async function open(view: string): Promise<void> {
  await page.goto("about:blank");
  await page.goto(`${service.url}/${address(view)}#token=${TOKEN}`);
  // Unlike a locator, which waits ever longer between looks, this looks at every frame.
  await page.waitForFunction((waiting) => document.querySelector("h1") && !document.querySelector(waiting), WAITING);
}

try {
  const rival: string = (await ask("/competitors")).competitors[0].id;
  const versus = `/versus?${new URLSearchParams({ rival })}`;
  const features: [route: string, command: [string, ...string[]], view?: string][] = [
    ["/competitors", ["top"], ""],
    [versus, ["versus", rival], versus],
    ["/improvements", ["improve"]],
    ["/opinions", ["opinions"], "/reviews"],
    ["/trend", ["trend"]],
    ["/sentences?q=clean", ["sentences", "--search", "clean"]],
    ["/similar-sentences?like=noisy", ["sentences", "--like", "noisy"]],
    ["/brief", ["brief"], "/brief"],
  ];
  const rows: Record<string, object> = {};
  for (const [route, command, view] of features) {
    rows[route.split("?")[0]] = {
      "API, ms": await timed(() => ask(route)),
      "command, ms": await timed(() => run(...command)),
      ...(view !== undefined && { "app, ms": await timed(() => open(view)) }),
    };
  }
  console.table(rows);
} finally {
  await Promise.all([browser.close(), service.stop()]);
}
