import type { MarketStatus } from "../../api/markets/schemas.ts";
import { quoted } from "../../core/wording.ts";
import { wordsIn } from "../../core/words.ts";
import type { Client } from "./client.ts";
import { followUpload } from "./follow-upload.ts";
import { ServiceError } from "./service-error.ts";

const MARKET_FILE = "market.json";

/** Adds a theme to the market's settings as a topic, builds the market again from its stored files, and gives the topic's name. */
export async function addTopic(
  client: Client,
  market: string,
  theme: { name: string },
  { name, onStatus }: { name?: string; onStatus?(status: MarketStatus): void } = {},
): Promise<string> {
  const { upload } = await client.until("GET /v1/markets/{market}", { market }, ({ state }) => state !== "building");
  const { version, definition } = await client.call("GET /v1/markets/{market}/settings", { market });
  const feature = wordsIn(name ?? theme.name).join("_");
  if (!feature) throw new ServiceError({ detail: "A topic's name needs a letter or a digit." });
  if (Object.hasOwn(definition.features, feature))
    throw new ServiceError({ detail: `The market has a feature called ${quoted(feature)} already.` });
  // A long name was cut short, perhaps inside a word.
  const words = [wordsIn(theme.name.replace(/\s\S*…$/, "")).join(" ")];
  const topic = { type: "opinion", label: name ?? quoted(theme.name, 90), words };
  const body = new Blob([JSON.stringify({ ...definition, features: { ...definition.features, [feature]: topic } })]);
  const { id, marketFile } = await client.call("POST /v1/markets/{market}/uploads", {
    market,
    body: { marketFile: { name: MARKET_FILE, size: body.size }, files: [], keepFilesOf: version, ifUpload: upload },
  });
  await client.transfer(marketFile.url, (url) => fetch(url, { method: "PUT", body }));
  const { error } = await followUpload(client, market, id, onStatus);
  if (error) throw new ServiceError({ detail: error.message });
  return feature;
}
