import { createHash } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { DOCUMENT_LIMITS } from "./limits.ts";

/** A PDF's text as HTML, or why it has none, in words that follow its URL. */
export type PdfReading = { html: string; pages: number } | { fault: string };

export const isPdf = (bytes: Uint8Array): boolean => /^\s*%PDF-/.test(String.fromCharCode(...bytes.subarray(0, 32)));

/** Loading the parser takes longer than reading most files, so one thread is kept for the next. */
let idle: Worker | undefined;

function startThread(): Worker {
  const extension = extname(import.meta.url);
  const file = new URL(`pdf-thread${extension}`, import.meta.url);
  if (extension !== ".ts") return new Worker(file, { env: {} });
  // Run from source. A thread does not inherit its parent's loader.
  const loader = pathToFileURL(
    createRequire(import.meta.url)
      .resolve("tsx/esm/api")
      .replace(/cjs$/, "mjs"),
  );
  const start = `import(${JSON.stringify(loader)}).then((tsx) => tsx.register() && import(${JSON.stringify(file)}))`;
  return new Worker(start, { eval: true, execArgv: [] });
}

/** Resolves with the limit that has been passed. A small file can unpack to any size, outside the thread's heap. */
async function overLimit(signal: AbortSignal): Promise<{ fault: string }> {
  const { pdfSeconds, pdfMemoryMb } = DOCUMENT_LIMITS;
  const [endAt, before] = [performance.now() + pdfSeconds * 1000, process.memoryUsage.rss()];
  while (performance.now() < endAt) {
    await sleep(50, undefined, { signal });
    if (process.memoryUsage.rss() - before > pdfMemoryMb * 2 ** 20)
      return { fault: `takes over ${pdfMemoryMb} MB to read` };
  }
  return { fault: `takes over ${pdfSeconds} seconds to read` };
}

export async function readPdf(bytes: Uint8Array): Promise<PdfReading> {
  const thread = idle ?? startThread();
  idle = undefined;
  // A copy, since the parser takes over the whole buffer that it is given.
  thread.postMessage(new Uint8Array(bytes));
  const over = new AbortController();
  // A scan has no text, but that it was replaced is still worth knowing.
  const scanned = () =>
    `<p>A PDF without text, with the checksum ${createHash("sha1").update(bytes).digest("hex").slice(0, 8)}</p>`;
  let isSound = false;
  const reading = once(thread, "message").then(([read]: PdfReading[]) => {
    isSound = true;
    return "html" in read ? { ...read, html: read.html || scanned() } : read;
  });
  try {
    return await Promise.race([reading, overLimit(over.signal)]);
  } finally {
    over.abort();
    thread.unref();
    if (isSound && !idle) idle = thread;
    else await thread.terminate();
  }
}
