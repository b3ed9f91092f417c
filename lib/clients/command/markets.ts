import type { Command } from "commander";
import type { MarketSummary } from "../../api/markets/schemas.ts";
import { whole } from "../../core/wording.ts";
import { describeVersion, renderStatus } from "./market-status.ts";
import { type ServiceOptions, serviceCommand } from "./options.ts";
import { withService } from "./service.ts";
import { printResult, table } from "./terminal.ts";

function renderMarkets({ markets }: { markets: MarketSummary[] }): string {
  if (markets.length === 0) return "No markets yet. Add one with: compset upload MARKET_FILE";
  return table(markets, [
    { title: "Market", cell: ({ market }) => market },
    { title: "State", cell: ({ state }) => state },
    { title: "Items", cell: ({ items }) => items && whole(items), align: "right" },
    { title: "Reviews", cell: ({ reviews }) => reviews && whole(reviews), align: "right" },
    { title: "Serving", cell: ({ version }) => version ?? "" },
  ]);
}

export function addMarketsCommand(program: Command): void {
  const markets = program.command("markets").description("list, show, restore and delete markets");

  serviceCommand(markets, "list", "list the markets", { isDefault: true }).action((options: ServiceOptions) =>
    withService(options, async (client) => {
      printResult(
        options,
        { markets: (await client.pages("GET /v1/markets", {})).flatMap((page) => page.markets) },
        renderMarkets,
      );
    }),
  );

  serviceCommand(markets, "show <market>", "show a market's state and report").action(
    (market: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        printResult(options, await client.call("GET /v1/markets/{market}", { market }), (status) => {
          const earlier = status.earlier.map((kept) => `  ${kept.version}: ${describeVersion(kept)}`);
          return [renderStatus(status), ...(earlier.length > 0 ? ["\nEarlier versions:", ...earlier] : [])].join("\n");
        });
      }),
  );

  serviceCommand(markets, "settings <market>", "print the market file that is served, for upload --keep-files").action(
    (market: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        const { stringify } = (await import("yaml")).default;
        const settings = await client.call("GET /v1/markets/{market}/settings", { market });
        printResult(options, settings, ({ definition }) => stringify(definition).trimEnd());
      }),
  );

  serviceCommand(markets, "restore <market> [version]", "serve the version replaced last, or the one named").action(
    (market: string, named: string | undefined, options: ServiceOptions) =>
      withService(options, async (client) => {
        // Named here, so that a request that is repeated does not undo itself.
        const version = named ?? (await client.call("GET /v1/markets/{market}", { market })).earlier[0]?.version;
        const status = await client.call("POST /v1/markets/{market}/restore", { market, body: { version } });
        printResult(options, status, renderStatus);
      }),
  );

  serviceCommand(markets, "delete <market>", "delete a market and all of its data").action(
    (market: string, options: ServiceOptions) =>
      withService(options, async (client) => {
        await client.call("DELETE /v1/markets/{market}", { market });
        printResult(options, { deleted: market }, () => `Deleted ${market}.`);
      }),
  );
}
