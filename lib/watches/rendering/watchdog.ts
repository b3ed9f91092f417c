import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Browser } from "playwright-core";
import type { Loader } from "./loader.ts";
import { PageFault } from "./visit.ts";

export interface Allowance {
  seconds: number;
  secondsWithPauses: number;
  memoryMb: number;
}

const TICK_MS = 250;
const TICKS_PER_WEIGHING = 4;

/** What the browser's processes of one type hold, or all of them. It is 0 where there is no `ps`, as on Lambda. */
export async function memoryMbOf(browser: Browser, type?: string): Promise<number> {
  const devTools = await browser.newBrowserCDPSession();
  const { processInfo } = await devTools.send("SystemInfo.getProcessInfo");
  await devTools.detach();
  const ids = processInfo.filter((each) => each.type === (type ?? each.type)).map(({ id }) => id);
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", ids.join(",")]).catch(() => ({ stdout: "" }));
  return stdout.split("\n").reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1024;
}

/** Throws when the page has used up its time or memory. It never returns, and ends when the signal says so. */
export async function watchOver(
  browser: Browser,
  loader: Loader,
  allowance: Allowance,
  signal: AbortSignal,
): Promise<never> {
  const { seconds, secondsWithPauses, memoryMb } = allowance;
  const endAt = performance.now() + secondsWithPauses * 1000;
  for (let [ticks, ownMs] = [1, 0]; ; ticks++) {
    await sleep(TICK_MS, undefined, { signal });
    if (loader.pausing === 0) ownMs += TICK_MS;
    if (ownMs > seconds * 1000) throw new PageFault(`it had not settled after ${seconds} seconds`);
    if (performance.now() > endAt) {
      throw new PageFault(`its requests take over ${secondsWithPauses} seconds at the pace that the site is due`);
    }
    // V8 bounds its heap, but not buffers, images or the page's elements.
    if (ticks % TICKS_PER_WEIGHING === 0 && (await memoryMbOf(browser, "renderer")) > memoryMb) {
      throw new PageFault(`it takes over ${memoryMb} MB of memory`);
    }
  }
}
