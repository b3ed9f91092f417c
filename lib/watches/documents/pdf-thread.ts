import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parentPort } from "node:worker_threads";
import { getDocumentProxy } from "unpdf";
import { DOCUMENT_LIMITS } from "./limits.ts";
import type { PdfReading } from "./pdf.ts";
import { pdfAsHtml, type Run } from "./pdf-layout.ts";

// Reads PDFs in a thread of its own, which can be stopped whatever the file makes the parser do.

/** Adobe's character maps for the predefined Chinese, Japanese and Korean fonts. The build copies them beside this file. */
const CHARACTER_MAPS = join(
  dirname(
    import.meta.url.endsWith(".ts")
      ? createRequire(import.meta.url).resolve("pdfjs-dist/package.json")
      : fileURLToPath(import.meta.url),
  ),
  "cmaps/",
).replace(/\\$/, "/");

async function read(bytes: Uint8Array): Promise<PdfReading> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, cMapUrl: CHARACTER_MAPS, cMapPacked: true });
  const pages: Run[][] = [];
  for (let number = 1; number <= Math.min(pdf.numPages, DOCUMENT_LIMITS.pdfPages); number++) {
    const page = await pdf.getPage(number);
    // As it is shown, for a page can be stored on its side.
    const view = page.getViewport({ scale: 1 });
    const { items } = await page.getTextContent();
    pages.push(
      items.flatMap((item) => {
        if (!("str" in item)) return [];
        const [, , slant, height, left, base] = item.transform;
        const [x, down] = view.convertToViewportPoint(left, base);
        return { text: item.str, x, y: -down, width: item.width, size: Math.hypot(slant, height) };
      }),
    );
    page.cleanup();
  }
  await pdf.loadingTask.destroy();
  return { html: pdfAsHtml(pages), pages: pdf.numPages };
}

const refusal = ({ name }: Error): PdfReading => ({
  fault: name === "PasswordException" ? "needs a password" : "is a damaged PDF",
});

parentPort?.on("message", async (bytes: Uint8Array) => parentPort?.postMessage(await read(bytes).catch(refusal)));
