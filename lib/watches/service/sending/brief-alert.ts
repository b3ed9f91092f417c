import { InputError } from "../../../core/errors.ts";
import { briefHtml } from "../../../markets/insights/brief/file.tsx";
import type { ReadingPlatform } from "../../../platform/platform.ts";
import type { Alert } from "../../alerts/index.ts";
import type { WatchRecord } from "../records.ts";
import { makeBrief } from "./brief.ts";

/** The brief of what a watch follows, with the watch's news since `from`. */
export async function briefAlert(
  platform: ReadingPlatform,
  watch: WatchRecord,
  { from }: { from: number },
): Promise<Pick<Alert, "title" | "summary" | "link" | "payload" | "document">> {
  const { follow } = watch.settings;
  if (!follow) throw new InputError("The watch follows no item, so it has no brief.");
  const { market, items = [], narrowing } = follow;
  const { brief } = await makeBrief(platform, market, { ...narrowing, item: items }, { watches: [watch], from });
  const own = new URLSearchParams(items.map((id) => [items.length === 1 ? "item" : "own", id]));
  if (items.length !== 1) own.set("of", "portfolio");
  return {
    title: `Brief: ${brief.opinions.subject.name}`,
    summary: [
      ...brief.summary,
      ...brief.actions.map(({ title, why }) => `To do: ${title}. ${why}`),
      ...(brief.news?.prices ?? []).map(({ text }) => text),
      ...brief.opinions.notes,
    ],
    link: `${platform.settings.publicUrl}/markets/${market}/brief?${own}`,
    payload: brief,
    document: { name: "brief.html", html: briefHtml(brief) },
  };
}
