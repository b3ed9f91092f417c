import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import type { BrowserContext, Page } from "playwright-core";
import { CRAWLER_LIMITS } from "../crawler/limits.ts";
import type { Rendering, RenderRequest } from "../crawler/renderer.ts";
import { hurryTimers, imagesAbove, keepTimers, progress, scrollThrough, showImage, shownHtml } from "./in-page.ts";
import { RENDER_LIMITS } from "./limits.ts";
import type { Loader } from "./loader.ts";
import { Traffic } from "./traffic.ts";

export const VIEWPORT = { width: 1280, height: 900 };

const GLANCE_MS = 75;
/** A page has settled when this many glances in a row find it the same. */
const STILL_GLANCES = 3;
/** A page that never stops moving, or that shows next to nothing, is given this many. */
const RESTLESS_GLANCES = 30;
const NEXT_TO_NOTHING = 40;
const HURRIES = 3;

/** Says what went wrong with the page, in words that complete "could not be rendered: …". */
export class PageFault extends Error {
  override readonly name = "PageFault";
}

type Run = <Input, Result>(act: (input: Input) => Result, input?: Input) => Promise<Awaited<Result>>;

/** A call as text. Loaders that keep functions' names wrap them in `__name`, which a page lacks. */
const callOf = (act: (input: never) => unknown, input?: unknown): string =>
  `((__name) => (${act})(${JSON.stringify(input)}))((named) => named)`;

/** Runs our functions beside the page's scripts, where those cannot see or replace them. */
async function isolatedRunner(page: Page): Promise<Run> {
  const devTools = await page.context().newCDPSession(page);
  const frameId = (await devTools.send("Page.getFrameTree")).frameTree.frame.id;
  const { executionContextId: contextId } = await devTools.send("Page.createIsolatedWorld", { frameId });
  return async (act, input) => {
    const call = { expression: callOf(act, input), contextId, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await devTools.send("Runtime.evaluate", call);
    if (exceptionDetails) throw new PageFault("its content could not be read");
    return result.value;
  };
}

async function settle(run: Run, traffic: Traffic): Promise<void> {
  let [last, still, idle] = ["", 0, 0];
  while (!traffic.notes.movedTo && still < STILL_GLANCES && idle < RESTLESS_GLANCES) {
    await sleep(GLANCE_MS);
    const now = await run(progress);
    const state = JSON.stringify([now, traffic.loads]);
    still = state === last && now.isLoaded && !traffic.isBusy && now.characters > NEXT_TO_NOTHING ? still + 1 : 0;
    idle = traffic.isBusy ? Math.min(idle, RESTLESS_GLANCES - 2 * STILL_GLANCES) : idle + 1;
    last = state;
  }
}

async function takePicture(
  page: Page,
  run: Run,
  loader: Loader,
  { url: referer }: RenderRequest,
): Promise<string | undefined> {
  const { pictureHeight, pictureImages, pictureMs, pictureBytes } = RENDER_LIMITS;
  const timeUp = sleep(pictureMs, undefined, { ref: false });
  for (const url of (await run(imagesAbove, pictureHeight)).slice(0, pictureImages)) {
    const image = await Promise.race([
      loader.load({ url, headers: { accept: "image/webp,image/*", referer } }, true),
      timeUp,
    ]);
    if (!image) break;
    if ("reason" in image || image.status !== 200) continue;
    const type = /^image\/[\w+.-]+/.exec(image.headers["content-type"] ?? "")?.[0] ?? "image/jpeg";
    await run(showImage, [url, `data:${type};base64,${Buffer.from(image.body).toString("base64")}`]);
  }
  const clip = { x: 0, y: 0, width: VIEWPORT.width, height: pictureHeight };
  const picture = await page.screenshot({ type: "jpeg", quality: 55, fullPage: true, clip, timeout: 10_000 });
  return picture.length <= pictureBytes ? picture.toString("base64") : undefined;
}

/** Shows one page in a context of its own, waits until it has settled, and reads it. */
export async function visit(context: BrowserContext, loader: Loader, order: RenderRequest): Promise<Rendering> {
  const page = await context.newPage();
  const traffic = new Traffic(page, loader, order, gunzipSync(Buffer.from(order.document, "base64")));
  context.on("page", (popUp) => popUp.close().catch(() => {}));
  // A request can outlive its page.
  await context.route("**/*", (route) => traffic.answer(route).catch(() => route.abort().catch(() => {})));
  await page.addInitScript(callOf(keepTimers));
  await page.goto(order.url, { waitUntil: "commit", timeout: 0 });
  const run = await isolatedRunner(page);

  await settle(run, traffic);
  if (await run(scrollThrough, RENDER_LIMITS.screens)) await settle(run, traffic);
  for (let round = 0; round < HURRIES && (await run(hurryTimers)); round++) await settle(run, traffic);

  const html = await run(shownHtml, CRAWLER_LIMITS.pageBytes);
  const document = html === undefined ? undefined : gzipSync(html).toString("base64");
  if (document === undefined || document.length > CRAWLER_LIMITS.renderedBytes) throw new PageFault("it is too large");
  const rendering = { document, ...traffic.notes };
  // The text is worth having without its picture.
  const picture = order.wantsPicture ? await takePicture(page, run, loader, order).catch(() => undefined) : undefined;
  return { ...rendering, picture, pauseMs: loader.pauseMs };
}
