import type { Command } from "commander";
import type { MarketStatus } from "../../api/markets/schemas.ts";
import type { Client } from "../api-client/client.ts";
import { ServiceError } from "../api-client/service-error.ts";
import { renderStatus, stateLabel } from "./market-status.ts";
import { type ServiceOptions, serviceCommand } from "./options.ts";
import { withService } from "./service.ts";
import { printResult, withProgress } from "./terminal.ts";

export async function uploadWithProgress(client: Client, marketFile: string, market?: string): Promise<MarketStatus> {
  const { uploadMarket } = await import("../api-client/upload.ts");
  return withProgress((progress) =>
    uploadMarket(client, marketFile, {
      market,
      onSending: (fraction) => progress.show("Uploading", fraction),
      onStatus(status) {
        if (status.state === "building") progress.show(stateLabel(status), status.progress);
      },
    }),
  );
}

export function addUploadCommand(program: Command): void {
  serviceCommand(program, "upload <market-file>", "upload a market, wait until it is ready, and print its report")
    .option("--as <market>", "store it under this name, whatever the market file says")
    .action((marketFile: string, options: ServiceOptions & { as?: string }) =>
      withService(options, async (client) => {
        const status = await uploadWithProgress(client, marketFile, options.as);
        if (options.json || !status.error) printResult(options, status, renderStatus);
        if (!status.error) return;
        const served = status.version ? `\nVersion ${status.version} is still served.` : "";
        throw new ServiceError({ ...status.error, detail: status.error.message + served });
      }),
    );
}
