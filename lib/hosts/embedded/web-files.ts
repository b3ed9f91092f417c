import { readFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { extname, join } from "node:path";
import { NotFoundError } from "../../core/errors.ts";
import { ASSETS_PATH, contentSecurityPolicy } from "../../platform/web-headers.ts";
import { unlessMissing } from "./data-folder.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

/** Serves the web app as CloudFront does. The address parser has already resolved any `..` in the path. */
export async function serveWebFile(response: ServerResponse, { pathname }: URL, folder: string): Promise<void> {
  const isAsset = pathname.startsWith(ASSETS_PATH);
  const file = join(folder, isAsset ? pathname : "index.html");
  const type = TYPES[extname(file)];
  const content = type && (await readFile(file).catch(unlessMissing));
  if (!content)
    throw new NotFoundError(isAsset ? "There is no such file." : "The web app is not built. Run: npm run build");
  response.writeHead(200, {
    "content-type": type,
    "cache-control": isAsset ? "public, max-age=31536000, immutable" : "no-cache",
    "content-security-policy": contentSecurityPolicy(),
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  });
  response.end(content);
}
