import type { FetchResponse } from "../../platform/network/fetcher.ts";
import { siteOf } from "./addresses.ts";

/** Each cookie's `name=value`, by its site and its name with a space between. */
export type Cookies = Record<string, string>;

/** The fetcher joins repeated headers with commas, which dates of expiry hold too. */
const NEXT_COOKIE = /, (?=[^\s;,=]+=)/;
const COOKIE = /^([\w.%-]{1,100})=[ -:<-~]{0,2000}/;
const MAX_COOKIES = 10;

export function cookiesSetBy({ headers }: FetchResponse, url: string): Cookies {
  const lines = headers["set-cookie"]?.split(NEXT_COOKIE, MAX_COOKIES) ?? [];
  const cookies = lines.map((line) => COOKIE.exec(line)).filter((cookie) => cookie !== null);
  return Object.fromEntries(cookies.map(([pair, name]) => [`${siteOf(new URL(url))} ${name}`, pair]));
}

/** A cookie goes only to the site that set it. */
export function cookieHeader(cookies: Cookies, url: string): { cookie?: string } {
  const own = Object.entries(cookies).filter(([key]) => key.startsWith(`${siteOf(new URL(url))} `));
  return own.length > 0
    ? {
        cookie: own
          .slice(-MAX_COOKIES)
          .map(([, pair]) => pair)
          .join("; "),
      }
    : {};
}
