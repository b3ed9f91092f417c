import { InputError } from "../../../core/errors.ts";

export const SOURCE_KINDS = ["apify", "google-sheets", "steam", "export"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Where a source is fetched from. All of it is secret, since a token may be in any part. */
export interface SourceAddress {
  kind: SourceKind;
  url: string;
  /** Names in lower case. */
  headers: Record<string, string>;
}

const SHEET = /^\/spreadsheets\/(?:u\/\d+\/)?d\/(e\/)?([\w-]+)/;
const STEAM_API = "https://api.steampowered.com/IUserReviewsService/GetAppReviews/v1/";
const APIFY_DATASET = /^\/v2\/datasets\/[^/]+(?=(?:\/items)?\/?$)/;
const APIFY_ACTOR = /^\/v2\/(?:acts|actors|actor-tasks)\/[^/]+(?=\/?$|\/runs\/last)/;
const APIFY_CONSOLE = /\/(storage\/datasets|actors\/tasks|actors)\/(?!runs\b)([^/]+)/;
const APIFY_PATHS = { "storage/datasets": "datasets", "actors/tasks": "actor-tasks", actors: "acts" };

/** People paste the address of the editor. `gviz` would blank the cells whose type differs from their column's. */
function sheetExport(url: URL): URL | undefined {
  const [, published, id] = SHEET.exec(url.pathname) ?? [];
  if (!id) return undefined;
  if (/\/export\?.*format=|\/pub\?.*output=/.test(url.href)) return url;
  const tab = /\bgid=(\d+)/.exec(url.hash + url.search)?.[1];
  const path = published ? `e/${id}/pub?output=csv` : `${id}/export?format=csv`;
  return new URL(`/spreadsheets/d/${path}${tab ? `&gid=${tab}` : ""}`, url);
}

/** Each run of an actor makes a new dataset, so an actor's or a task's address stands for its last good run. */
function apifyItems(given: URL): URL | undefined {
  const [, page, id] = (given.hostname === "console.apify.com" && APIFY_CONSOLE.exec(given.pathname)) || [];
  const url = new URL(id ? `https://api.apify.com/v2/${APIFY_PATHS[page as "actors"]}/${id}` : given);
  const [dataset, actor] = [APIFY_DATASET, APIFY_ACTOR].map((pattern) => pattern.exec(url.pathname)?.[0]);
  if (!dataset && !actor) return undefined;
  url.pathname = dataset ? `${dataset}/items` : `${actor}/runs/last/dataset/items`;
  const defaults = { format: "jsonl", clean: "1", ...(actor && { status: "SUCCEEDED" }) };
  for (const [name, value] of Object.entries(defaults))
    if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  return url;
}

/** The API's address, with the game and any filters of the user's in `input_json`. */
function steamAddress(url: URL): URL | undefined {
  const isStore = /^(?:store\.steampowered|steamcommunity)\.com$/.test(url.hostname);
  if (!isStore && !url.pathname.startsWith("/IUserReviewsService/GetAppReviews")) return undefined;
  const appid = /^\/app(?:reviews)?\/(\d+)/.exec(url.pathname)?.[1] ?? url.searchParams.get("appid");
  let input: Record<string, unknown> = {};
  try {
    input = { appid: Number(appid), ...JSON.parse(url.searchParams.get("input_json") ?? "{}") };
  } catch {
    // The message below serves for this too, and quotes nothing of the address.
  }
  if (!Number(input.appid)) throw new InputError("The address names no game. Give that of its page in Steam's store.");
  const api = new URL(isStore ? STEAM_API : url);
  api.searchParams.delete("appid");
  api.searchParams.set("input_json", JSON.stringify(input));
  return api;
}

export const steamInput = ({ url }: SourceAddress): { appid: number } =>
  JSON.parse(new URL(url).searchParams.get("input_json") as string);

/** Tells the service from an address as a user would paste it, and gives the one that returns its reviews. */
export function sourceAddress(written: string, given: Record<string, string> = {}): SourceAddress {
  const url = URL.parse(written.trim());
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError("The address must start with https:// or http://.");
  if (url.hostname === "itunes.apple.com" && url.pathname.includes("/rss/")) {
    throw new InputError("Apple's robots.txt forbids fetching this feed. Use an export of the reviews instead.");
  }
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
  if (url.username || url.password) {
    headers.authorization ??= `Basic ${btoa(unescape(`${url.username}:${url.password}`))}`;
    [url.username, url.password] = ["", ""];
  }
  const services = [
    ["google-sheets", sheetExport],
    ["apify", apifyItems],
    ["steam", steamAddress],
  ] as const;
  for (const [kind, addressFor] of services) {
    const found = addressFor(url);
    if (found) return { kind, url: found.href, headers };
  }
  return { kind: "export", url: url.href, headers };
}

/** A message without any long part of the address or a header, which a server's answer may have echoed. */
export function withoutSecrets(message: string, { url, headers }: SourceAddress): string {
  const { pathname, searchParams } = new URL(url);
  const parts = [
    ...pathname.split("/"),
    ...searchParams.values(),
    ...Object.values(headers).flatMap((value) => value.split(" ")),
  ];
  const secrets = parts.filter((part) => part.length >= 8 && !/^[a-z]+(?:\.[a-z]+)?$/.test(part));
  // A parser quotes only a few characters of what it could not read.
  return message.replace(/[\w-]{6,}/g, (word) =>
    secrets.some((secret) => secret.includes(word) || word.includes(secret)) ? "…" : word,
  );
}
