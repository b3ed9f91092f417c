import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import type { BrowserContext, Page } from "playwright-core";
import { resolveAddress } from "../crawler/addresses.ts";
import { CRAWLER_LIMITS } from "../crawler/limits.ts";
import type { Rendering, RenderRequest } from "../crawler/renderer.ts";
import {
  clickNext,
  hurryTimers,
  imagesAbove,
  keepTimers,
  progress,
  scrollDown,
  showImage,
  shownHtml,
} from "./in-page.ts";
import { RENDER_LIMITS } from "./limits.ts";
import type { Loader } from "./loader.ts";
import { Traffic } from "./traffic.ts";

export const VIEWPORT = { width: 1280, height: 900 };

const POLL_MS = 75;
/** A page has settled when this many polls in a row find it the same. */
const STILL_POLLS = 3;
/** A page that never stops moving, or that shows next to nothing, is given this many. */
const RESTLESS_POLLS = 30;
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

/** Waits until the page is still, and gives the polls that took, less those spent waiting for its requests. */
async function settle(run: Run, traffic: Traffic): Promise<number> {
  let [last, still, idle] = ["", 0, 0];
  while (!traffic.notes.movedTo && still < STILL_POLLS && idle < RESTLESS_POLLS) {
    await sleep(POLL_MS);
    const now = await run(progress);
    const state = JSON.stringify([now, traffic.loads]);
    still = state === last && now.isLoaded && !traffic.isBusy && now.characters > NEXT_TO_NOTHING ? still + 1 : 0;
    idle = traffic.isBusy ? Math.min(idle, RESTLESS_POLLS - 2 * STILL_POLLS) : idle + 1;
    last = state;
  }
  return idle;
}

/** Scrolls for as long as that brings more, and says whether it came to an end. */
async function scrollThrough(run: Run, traffic: Traffic): Promise<boolean> {
  let [screens, polls]: number[] = [RENDER_LIMITS.screens, RENDER_LIMITS.polls];
  while (screens > 0 && polls > 0) {
    const [{ size }, loads] = [await run(progress), traffic.loads];
    const moved = await run(scrollDown, screens);
    screens -= moved;
    if (moved === 0) await sleep(POLL_MS);
    if (moved > 0 || traffic.loads > loads) polls -= await settle(run, traffic);
    if ((await run(progress)).size <= size) return screens > 0;
    polls--;
  }
  return false;
}

/** What a visitor sees, gzipped. Nothing, if that is too large. */
async function packedHtml(run: Run): Promise<string | undefined> {
  const html = await run(shownHtml, CRAWLER_LIMITS.pageBytes);
  return html === undefined ? undefined : gzipSync(html).toString("base64");
}

/** Clicks the page's tabs, switches and buttons in turn, and keeps what it shows after each, in at most `room` bytes. */
async function clickThrough(
  run: Run,
  traffic: Traffic,
  first: string,
  room: number,
): Promise<Pick<Rendering, "afterClicks" | "hasMore">> {
  const states = new Set([first]);
  let [before, polls, isGrowing]: [ReturnType<typeof progress>, number, boolean] = [
    await run(progress),
    RENDER_LIMITS.polls,
    false,
  ];
  const click = (repeats: boolean) => {
    traffic.click = run(clickNext, repeats);
    return traffic.click;
  };
  for (let clicks = 0; clicks < RENDER_LIMITS.clicks && polls > 0; clicks++) {
    if (!(isGrowing && (await click(true))) && !(await click(false))) return { afterClicks: [...states].slice(1) };
    await run(hurryTimers);
    polls -= await settle(run, traffic);
    const [after, state] = [await run(progress), await packedHtml(run)];
    if (resolveAddress(after.url)?.split("?")[0] !== resolveAddress(before.url)?.split("?")[0]) {
      // The click has led to another page of the app, which is visited by itself.
      traffic.noteLink(resolveAddress(after.url));
      await run(() => history.back());
      polls -= await settle(run, traffic);
      isGrowing = false;
      continue;
    }
    [isGrowing, before] = [after.size > before.size, after];
    room -= state && !states.has(state) ? state.length : 0;
    if (!state || room < 0) break;
    states.add(state);
  }
  return { afterClicks: [...states].slice(1), hasMore: isGrowing || room < 0 };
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

/** Shows one page in a context of its own, waits until it has settled, and reads it. `keep` gets it before any click. */
export async function visit(
  context: BrowserContext,
  loader: Loader,
  order: RenderRequest,
  keep: (rendering: Rendering) => void,
): Promise<Rendering> {
  const page = await context.newPage();
  const traffic = new Traffic(page, loader, order, gunzipSync(Buffer.from(order.document, "base64")));
  context.on("page", (popUp) => popUp.close().catch(() => {}));
  // A request can outlive its page.
  await context.route("**/*", (route) => traffic.answer(route).catch(() => route.abort().catch(() => {})));
  await page.addInitScript(callOf(keepTimers));
  await page.goto(order.url, { waitUntil: "commit", timeout: 0 });
  const run = await isolatedRunner(page);

  await settle(run, traffic);
  for (let round = 0; round < HURRIES && (await run(hurryTimers)); round++) await settle(run, traffic);
  const hasEnded = await scrollThrough(run, traffic);
  await run(() => scrollTo({ top: 0, behavior: "instant" }));
  if (await run(hurryTimers)) await settle(run, traffic);

  const document = await packedHtml(run);
  if (document === undefined || document.length > CRAWLER_LIMITS.renderedBytes) throw new PageFault("it is too large");
  if (traffic.notes.movedTo) return { document, ...traffic.notes };
  // The text is worth having without its picture.
  const picture = order.wantsPicture ? await takePicture(page, run, loader, order).catch(() => undefined) : undefined;
  keep({ document, hasMore: true, ...traffic.notes, picture });
  const { afterClicks, hasMore } = await clickThrough(
    run,
    traffic,
    document,
    CRAWLER_LIMITS.renderedBytes - document.length,
  );
  return { document, afterClicks, hasMore: hasMore || !hasEnded, ...traffic.notes, picture, pauseMs: loader.pauseMs };
}
