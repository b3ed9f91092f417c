import { constants, gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { Parser } from "htmlparser2";
import { CRAWLER_LIMITS } from "./limits.ts";

export interface Sitemap {
  pages: string[];
  sitemaps: string[];
}

/** Servers label sitemaps carelessly, so the bytes decide whether one is compressed. */
function unpack(bytes: Uint8Array): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  return gunzipSync(bytes, { maxOutputLength: CRAWLER_LIMITS.sitemapBytes, finishFlush: constants.Z_SYNC_FLUSH });
}

/** Reads a sitemap, an index of them, a feed or a plain list. Gives nothing for a damaged or oversized archive. */
export function parseSitemap(bytes: Uint8Array): Sitemap | undefined {
  let source: string;
  try {
    source = legacyHookDecode(unpack(bytes), "utf-8");
  } catch {
    return undefined;
  }
  if (!source.includes("<")) return { pages: source.match(/^[ \t]*https?:\/\/.+/gim) ?? [], sitemaps: [] };

  const found: Sitemap = { pages: [], sitemaps: [] };
  const open: string[] = [];
  let text = "";
  const parser = new Parser(
    {
      onopentag(name, { href, rel = "alternate" }) {
        const tag = name.slice(name.indexOf(":") + 1);
        if (tag === "link" && open.at(-1) === "entry" && href && rel === "alternate") found.pages.push(href);
        open.push(tag);
        text = "";
        // Unclosed tags would make the parser's time grow with the square of their number.
        if (open.length > 100) parser.pause();
      },
      ontext(part) {
        text += part;
      },
      onclosetag() {
        const tag = open.pop();
        // The parent matters: images and videos have a `loc` too.
        const place = `${open.at(-1)} ${tag}`;
        if (place === "url loc" || place === "item link") found.pages.push(text.trim());
        if (place === "sitemap loc") found.sitemaps.push(text.trim());
      },
    },
    { xmlMode: true, lowerCaseTags: true },
  );
  parser.end(source);
  return found;
}
