import { constants, gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { Parser } from "htmlparser2";
import { CRAWLER_LIMITS } from "./limits.ts";

export interface Sitemap {
  pages: string[];
  sitemaps: string[];
}

/** Some generators write an index as if its sitemaps were pages. */
const NAMED_AS_SITEMAP = /sitemap[^/]{0,100}\.xml(?:\.gz)?$/i;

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
        const isInEntry = open.at(-1) === "entry" || open.at(-1) === "url";
        if (tag === "link" && isInEntry && href && rel === "alternate") found.pages.push(href);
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
        const address = text.trim();
        if (place === "sitemap loc" || (place === "url loc" && NAMED_AS_SITEMAP.test(address)))
          found.sitemaps.push(address);
        else if (place === "url loc" || place === "item link") found.pages.push(address);
      },
    },
    { xmlMode: true, lowerCaseTags: true },
  );
  parser.end(source);
  return found;
}
