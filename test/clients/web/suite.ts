import { readFile } from "node:fs/promises";
import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { type App, startApp } from "./support.ts";

/** One app for a file's tests. A test fails if a page threw, broke the policy or asked another origin. */
export function appForTests(prepare: (app: App) => Promise<unknown>, allowHosts = (): string[] => []): App {
  const app = {} as App;
  beforeAll(async () => {
    Object.assign(app, await startApp({ allowHosts: allowHosts() }));
    await prepare(app);
  }, 300_000);
  afterEach(async () => expect(await app.leave()).toEqual([]));
  afterAll(() => app.close());
  return app;
}

export const soon = <Value>(read: () => Value | Promise<Value>) =>
  expect.poll(read, { timeout: Number(process.env.WAIT_MS ?? 90_000) });

export const textOf = (locator: Locator) => soon(() => locator.innerText());

export async function downloaded(control: Locator) {
  const [download] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return readFile(await download.path(), "utf8");
}
