import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { uploadMarket } from "../../../lib/clients/api-client/upload.ts";
import { serveSampleSites } from "../../../lib/clients/command/sample-sites.ts";
import { ensureSampleWatch } from "../../../lib/clients/command/sample-watch.ts";
import { inPackage } from "../../../lib/platform/package-root.ts";
import { buildWeb } from "../../../scripts/build/web.ts";
import { startTestService, TOKENS, temporaryFolder } from "../../support/service.ts";

export const sampleFile = (name: string) => inPackage("examples", "sample", name);

export function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("Install chromium, or put a Chromium's path in the variable CHROMIUM.");
  return found;
}

export interface Visitor {
  /** Null stays signed out. */
  token?: string | null;
  phone?: boolean;
  dark?: boolean;
  /** An origin, beside the app's, that the page may ask. */
  mayReach?: string;
}

/** The built app on the real service, and a browser. `faults` gathers what no page may ever do. */
export async function startApp({ allowHosts = [] as string[] } = {}) {
  const webFolder = await temporaryFolder();
  const sites = await serveSampleSites();
  const [service, browser] = await Promise.all([
    startTestService({ webFolder, allowHosts: [...sites.allowHosts, ...allowHosts] }),
    chromium.launch({ executablePath: findChromium(), args: ["--disable-lcd-text"] }),
    buildWeb(webFolder),
  ]);
  const faults: string[] = [];

  async function open(path: string, { token = TOKENS.admin, phone, dark, mayReach }: Visitor = {}) {
    const page = await browser.newPage({
      baseURL: service.url,
      viewport: phone ? { width: 360, height: 740 } : { width: 1280, height: 900 },
      colorScheme: dark ? "dark" : "light",
      reducedMotion: "reduce",
    });
    page.setDefaultTimeout(Number(process.env.WAIT_MS ?? 90_000));
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("dialog", (dialog) => {
      faults.push(`A dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    page.on("request", (request) => {
      const { origin, pathname, search } = new URL(request.url());
      if (![service.url, mayReach, "null"].includes(origin)) faults.push(`A request to ${origin}`);
      if (token && (pathname + search).includes(token)) faults.push(`The token is in ${pathname}`);
    });
    await page.goto(token ? `${path}#token=${token}` : path);
    return page;
  }

  return {
    service,
    sites,
    open,
    loadSampleMarket: () => uploadMarket(service.client, sampleFile("market.yaml")),
    loadSampleWatch: () => ensureSampleWatch(service.client, sites),
    /** Closes the pages, and gives their faults. */
    async leave() {
      await Promise.all(browser.contexts().map((context) => context.close()));
      return faults.splice(0);
    },
    async close() {
      await browser.close();
      await Promise.all([service.close(), sites.close()]);
      await rm(webFolder, { recursive: true });
    },
  };
}

export type App = Awaited<ReturnType<typeof startApp>>;

export const WAITING = '.loading, [aria-busy="true"], progress, canvas:not([width])';

/** Waits until a view has all of its answers, and its charts are drawn. */
export async function settled(page: Page) {
  const waiting = page.locator(WAITING);
  await page.locator("h1, [role=alert]").first().waitFor();
  await waiting.first().waitFor({ state: "detached" });
}

export const card = (page: Page, name: string | RegExp) => page.getByRole("region", { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
export const heading = (page: Page, name: string) => page.getByRole("heading", { name, level: 1, exact: true });
export const rivalsIn = (page: Page, title: string) => card(page, title).locator("ol a").allTextContents();
