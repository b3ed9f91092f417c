import { marketJsonSchema } from "../../lib/markets/market-file/json-schema.ts";
import { commandsPage } from "./commands.ts";
import { limitsPage } from "./limits.ts";

/** What the code knows already, by its path under docs/. */
export const generatedPages = async (): Promise<Record<string, string>> => ({
  "reference/commands.md": commandsPage(),
  "reference/limits.md": await limitsPage(),
  "market.schema.json": `${JSON.stringify(marketJsonSchema(), null, 2)}\n`,
});
