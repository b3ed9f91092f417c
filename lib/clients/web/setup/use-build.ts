import { navigate } from "wouter/use-browser-location";
import { listed, quoted, spoken } from "../../../core/wording.ts";
import type { MarketDefinition } from "../../../markets/market-file/definition.ts";
import { namedFiles } from "../../../markets/market-file/files.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { queryClient, useMarkets } from "../parts/queries.ts";
import { MARKET_FILE, marketFileText, nameTables, type OwnFile } from "./market-file.ts";
import { uploadMarket } from "./transfer.ts";
import type { Served } from "./use-drafting.ts";
import { useTransfer } from "./use-transfer.tsx";
import type { WorkHandle } from "./work.ts";

type Settings = { own: OwnFile; definition?: undefined } | { own?: undefined; definition: MarketDefinition };

/** Only the built market can tell, since a draft sees a sample of the items. */
async function checkPortfolio(market: string, { portfolio }: MarketDefinition): Promise<void> {
  if (!portfolio || (await client.call("GET /v1/markets/{market}/features", { market })).portfolio > 0) return;
  const rules = Object.entries(portfolio).map(
    ([column, values]) => `${spoken(column)} ${quoted([values].flat().join("; "))}`,
  );
  throw new ServiceError({ detail: `No item has ${listed(rules)}. Correct which items are yours, and build again.` });
}

export function useBuild({ latest, update, discard }: WorkHandle, served?: Served) {
  const markets = useMarkets().data;
  const building = useTransfer(async ({ market, own, definition }: Settings & { market: string }, onStep) => {
    if (!market) throw new ServiceError({ detail: "The market’s name needs a Latin letter or a digit." });
    const { pile, knownUpload, version } = latest();
    const files = pile.flatMap(({ file }) => file ?? []);
    const { named, missing } = nameTables(own ? own.tables : namedFiles(definition), files);
    // A served market keeps whichever of its files are not sent again.
    const wanted = served ? pile.filter(({ file }) => !file).map(({ name }) => name) : missing;
    if (wanted.length > 0) throw new ServiceError({ detail: `Choose ${listed(wanted)} first.` });
    const listedUpload = markets?.find((other) => other.market === market)?.upload ?? null;
    try {
      await uploadMarket(
        {
          market,
          marketFile: own
            ? { name: own.file.name, content: own.file }
            : { name: MARKET_FILE, content: new Blob([marketFileText(definition)]) },
          files: named,
          keepFilesOf: served && missing.length > 0 ? (version ?? served.version) : undefined,
          ifUpload: served ? (knownUpload ?? served.upload) : listedUpload,
          onBegun: (id) => update({ knownUpload: id }),
        },
        onStep,
      );
      update({ version: latest().knownUpload });
    } finally {
      await queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "own market file" });
    }
    if (definition) await checkPortfolio(market, definition);
    discard();
  });
  // Unlike the mutation's own, this callback is dropped if the user has gone to another page meanwhile.
  const start = (market: string, settings: Settings) =>
    building.start({ market, ...settings }, { onSuccess: () => navigate(`/markets/${market}/data`) });
  return { ...building, start };
}
