/* Pages whose price was not read, and the user's pick among the amounts on them. */
import { z } from "zod";
import { InputError, LimitError, NotFoundError } from "../../../core/errors.ts";
import type { BlobStore, Platform } from "../../../platform/platform.ts";
import { MAX_IGNORE_RULES } from "../../pages/limits.ts";
import { readCrawl, withFilesOf } from "../files.ts";
import type { WatchRecord } from "../records.ts";
import { siteNames } from "../reports/site-status.ts";
import { watchedBaselines } from "../runs/baselines.ts";
import { editWatch } from "../save-watch.ts";

export const productPageSchema = z.object({
  siteName: z.string(),
  url: z.string(),
  title: z.string(),
  price: z.number().optional().describe("What the last run read. Absent if the price was not read"),
  amounts: z
    .array(
      z.object({
        amount: z.number(),
        currency: z.string().optional(),
        context: z.string().describe("The text around it"),
        selector: z.string().describe("Finds it on every page of this template"),
        picked: z.boolean(),
      }),
    )
    .describe("The amounts on the page that may be its price, the likeliest first"),
});

export type ProductPage = z.infer<typeof productPageSchema>;

/** The pages of the last run that sell one thing and show amounts, our own site's included. */
export async function productPages(data: BlobStore, watch: WatchRecord): Promise<ProductPage[]> {
  const baselines = watchedBaselines(watch);
  const names = siteNames(baselines);
  const picked = new Set(watch.settings.priceSelectors);
  const found: ProductPage[][] = [];
  // Sites are opened in turn, since each can be large.
  for (const { url: site, crawl } of baselines) {
    const pages = crawl ? (await readCrawl(data, crawl)).pages.filter(({ priceChoices }) => priceChoices) : [];
    found.push(
      pages.map(({ url, title, offers, priceChoices = [] }) => ({
        siteName: names.get(site) as string,
        url,
        title,
        price: offers[0]?.price,
        amounts: priceChoices.map((choice) => ({ ...choice, picked: picked.has(choice.selector) })),
      })),
    );
  }
  return found.flat();
}

/** Makes the amount's selector one of the watch's, in place of any earlier pick for the page's template. */
export function pickPrice(platform: Platform, name: string, url: string, amount: number): Promise<ProductPage> {
  return withFilesOf(platform, name, async (watch) => {
    const page = (await productPages(platform.data, watch)).find((each) => each.url === url);
    if (!page) throw new NotFoundError(`The last run found no product page with amounts at ${url}.`);
    const choice = page.amounts.find((each) => each.amount === amount);
    if (!choice) {
      const amounts = page.amounts.map((each) => each.amount).join(", ");
      throw new InputError(`That page does not show ${amount}. Its amounts are ${amounts}.`);
    }
    const others = watch.settings.priceSelectors.filter(
      (old) => !page.amounts.some(({ selector }) => selector === old),
    );
    if (others.length >= MAX_IGNORE_RULES)
      throw new LimitError(`A watch can have ${MAX_IGNORE_RULES} price selectors. Remove one in its settings.`);
    await editWatch(platform, name, { priceSelectors: [...others, choice.selector] });
    return { ...page, amounts: page.amounts.map((each) => ({ ...each, picked: each === choice })) };
  });
}
