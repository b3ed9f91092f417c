import type { Command } from "commander";
import type { MarketStatus } from "../../api/markets/schemas.ts";
import { counted } from "../../core/wording.ts";
import type { Encoding } from "../../markets/tables/encodings.ts";
import type { Client } from "../api-client/client.ts";
import type { FollowedUpload } from "../api-client/follow-upload.ts";
import { ServiceError } from "../api-client/service-error.ts";
import type { Following, UploadOptions } from "../api-client/upload.ts";
import { describeVersion, renderStatus, stateLabel } from "./market-status.ts";
import { encodingOption, type ServiceOptions, serviceCommand, setOption } from "./options.ts";
import { withService } from "./service.ts";
import { printResult, say, withProgress } from "./terminal.ts";

const following = (send: (following: Following) => Promise<FollowedUpload>): Promise<FollowedUpload> =>
  withProgress((progress) =>
    send({
      onSending: (fraction) => progress.show("Uploading", fraction),
      onStatus(status) {
        if (status.state === "building" || status.pending.length > 1)
          progress.show(stateLabel(status), status.progress);
      },
    }),
  );

export async function uploadWithProgress(
  client: Client,
  marketFile: string,
  market?: string,
  keeping: Pick<UploadOptions, "keepFiles" | "leaveOut"> = {},
): Promise<MarketStatus> {
  const { uploadMarket } = await import("../api-client/upload.ts");
  return following((options) =>
    uploadMarket(client, marketFile, {
      ...options,
      market,
      ...keeping,
      onReplacing: (name, version) =>
        say(`This replaces ${name}: ${describeVersion(version)}. To bring that back: compset markets restore ${name}`),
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
    .option("--leave-out <files...>", "with --keep-files: drop these files of added reviews")
    .action(
      (marketFile: string, { keepFiles, leaveOut, ...options }: ServiceOptions & UploadOptions & { as?: string }) =>
        withService(options, async (client) => {
          printOutcome(options, await uploadWithProgress(client, marketFile, options.as, { keepFiles, leaveOut }));
        }),
    );

  serviceCommand(
    program,
    "add-reviews <market> <files...>",
    "add reviews to a market; one that it has is replaced by its new copy",
  )
    .option("--item <id>", "the item that they all review, for files with no column that says so")
    .addOption(encodingOption())
    .addOption(setOption("say which column is which, as in reviews.date=posted (repeatable)"))
    .action(
      (
        market: string,
        files: string[],
        options: ServiceOptions & { item?: string; encoding?: Encoding; set?: Record<string, string> },
      ) =>
        withService(options, async (client) => {
          const { addReviews } = await import("../api-client/upload.ts");
          const status = await following((follow) =>
            addReviews(client, market, files, {
              ...follow,
              item: options.item,
              encoding: options.encoding,
              set: options.set,
            }),
          );
          if (!status.error) say(`Added ${counted(status.newReviews, "new review")}.`);
          printOutcome(options, status);
        }),
    );
}
