import { createHash } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { DOCUMENT_LIMITS } from "./limits.ts";

export const isPdf = (bytes: Uint8Array): boolean => /^\s*%PDF-/.test(String.fromCharCode(...bytes.subarray(0, 32)));

function startThread(bytes: Uint8Array): Worker {
  const extension = extname(import.meta.url);
  const file = new URL(`pdf-thread${extension}`, import.meta.url);
  const workerData = new Uint8Array(bytes);
  const options = { workerData, transferList: [workerData.buffer], env: {}, stdout: true, stderr: true };
  if (extension !== ".ts") return new Worker(file, options);
  // Run from source. A thread does not inherit its parent's loader.
  const loader = JSON.stringify(createRequire(import.meta.url).resolve("tsx/esm/api"));
  return new Worker(`require(${loader}).register(); import(${JSON.stringify(file)})`, {
    ...options,
    eval: true,
    execArgv: [],
  });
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

/** A PDF's text as HTML, or why it has none, in words that follow its URL. */
export async function readPdf(bytes: Uint8Array): Promise<{ html: string } | { fault: string }> {
  const thread = startThread(bytes);
  const over = new AbortController();
  // A scan has no text, but that it was replaced is still worth knowing.
  const scanned = () =>
    `<p>A PDF without text, with the checksum ${createHash("sha1").update(bytes).digest("hex").slice(0, 8)}</p>`;
  const reading = once(thread, "message").then(
    ([html]: string[]) => ({ html: html || scanned() }),
    ({ name }: Error) => ({ fault: name === "PasswordException" ? "needs a password" : "is a damaged PDF" }),
  );
  try {
    return await Promise.race([reading, overLimit(over.signal)]);
  } finally {
    over.abort();
    await thread.terminate();
  }
}
