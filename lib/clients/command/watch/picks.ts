import type { Command } from "commander";
import { InputError } from "../../../core/errors.ts";
import type { ProductPage } from "../../../watches/service/offers/price-picks.ts";
import { priceText } from "../../../watches/service/reports/wording.ts";
import { type ServiceOptions, serviceCommand } from "../options.ts";
import { withService } from "../service.ts";
import { printResult, table } from "../terminal.ts";

function renderAmounts(pages: ProductPage[]): string {
  const rows = pages.flatMap((page) => page.amounts.map((choice, at) => ({ ...choice, page, isFirst: at === 0 })));
  const stateOf = ({ page, amount, picked, isFirst }: (typeof rows)[number]) =>
    picked ? "picked" : page.price === amount ? "read" : isFirst && page.price === undefined ? "not read" : "";
  return table(rows, [
    { title: "Page", cell: ({ page, isFirst }) => (isFirst ? page.url : "") },
    { title: "Amount", cell: (row) => priceText(row.amount, row), align: "right" },
    { title: "Status", cell: stateOf },
    { title: "Shown as", cell: ({ context }) => context, width: 50 },
  ]);
}

export function addPickCommand(watch: Command): void {
  serviceCommand(watch, "pick <name>", "list pages whose price was not read, or say which amount is a page's price")
    .argument("[url]", "a product page, whose amounts are listed")
    .argument("[amount]", "its price, such as 24.90; the pick holds for every page of that template")
    .action((name: string, url: string | undefined, written: string | undefined, options: ServiceOptions) =>
      withService(options, async (client) => {
        if (url && written !== undefined) {
          if (!/^\d+(?:\.\d+)?$/.test(written))
            throw new InputError("Write the amount as a plain number, such as 24.90.");
          const body = { url, amount: Number(written) };
          const page = await client.call("POST /v1/watches/{watch}/picks", { watch: name, body });
          return printResult(options, page, () => "From the next run, this holds for every page of that template.");
        }
        const replies = await client.pages("GET /v1/watches/{watch}/amounts", { watch: name, query: { q: url } });
        const pages = replies.flatMap((reply) => reply.pages);
        const none = url ? "No product page has that address." : "No product page has a price that was not read.";
        printResult(options, { pages }, () => (pages.length > 0 ? renderAmounts(pages) : none));
      }),
    );
}
