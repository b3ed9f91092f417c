import type { Command } from "commander";
import type { MarketStatus } from "../../api/markets/schemas.ts";
import { counted } from "../../core/wording.ts";
import type { Encoding } from "../../markets/tables/encodings.ts";
import type { Client } from "../api-client/client.ts";
import { ServiceError } from "../api-client/service-error.ts";
import type { Following } from "../api-client/upload.ts";
import { describeVersion, renderStatus, stateLabel } from "./market-status.ts";
import { encodingOption, type ServiceOptions, serviceCommand } from "./options.ts";
import { withService } from "./service.ts";
import { printResult, say, withProgress } from "./terminal.ts";

const following = (send: (following: Following) => Promise<MarketStatus>): Promise<MarketStatus> =>
  withProgress((progress) =>
    send({
      onSending: (fraction) => progress.show("Uploading", fraction),
      onStatus(status) {
        if (status.state === "building") progress.show(stateLabel(status), status.progress);
      },
    }),
  );

export async function uploadWithProgress(
  client: Client,
  marketFile: string,
  market?: string,
  keepFiles?: boolean,
): Promise<MarketStatus> {
  const { uploadMarket } = await import("../api-client/upload.ts");
  return following((options) =>
    uploadMarket(client, marketFile, {
      ...options,
      market,
      keepFiles,
      onReplacing: (name, version) =>
        say(`This replaces ${name}: ${describeVersion(version)}. To bring that back: compset markets restore ${name}`),
      onLeftOut: (name, files) =>
        say(
          `The market file does not name ${files.join(", ")}, so those reviews are left out. To keep them, run ` +
            `\`compset markets restore ${name}\` and edit the file that \`compset markets settings ${name}\` prints.`,
        ),
    }),
  );
}

function printOutcome(options: ServiceOptions, status: MarketStatus): void {
  if (options.json || !status.error) printResult(options, status, renderStatus);
  if (!status.error) return;
  const served = status.version ? `\nVersion ${status.version} is still served.` : "";
  throw new ServiceError({ ...status.error, detail: status.error.message + served });
}

export function addUploadCommand(program: Command): void {
  serviceCommand(program, "upload <market-file>", "upload a market, wait until it is ready, and print its report")
    .option("--as <market>", "store it under this name, whatever the market file says")
    .option("--keep-files", "send the market file alone, and build from the tables that the market has stored")
    .action((marketFile: string, options: ServiceOptions & { as?: string; keepFiles?: boolean }) =>
      withService(options, async (client) => {
        printOutcome(options, await uploadWithProgress(client, marketFile, options.as, options.keepFiles));
      }),
    );

  serviceCommand(program, "add-reviews <market> <files...>", "add reviews to a market; those that it has count once")
    .option("--item <id>", "the item that they all review, for files with no column that says so")
    .addOption(encodingOption())
    .action((market: string, files: string[], options: ServiceOptions & { item?: string; encoding?: Encoding }) =>
      withService(options, async (client) => {
        const { addReviews } = await import("../api-client/upload.ts");
        const status = await following((follow) =>
          addReviews(client, market, files, { ...follow, item: options.item, encoding: options.encoding }),
        );
        const [before] = status.earlier;
        if (!status.error && before) say(`Added ${counted((status.reviews ?? 0) - before.reviews, "new review")}.`);
        printOutcome(options, status);
      }),
    );
}
