import { counted, quoted } from "../../../core/wording.ts";
import { likeness, titleParts, wordsOf } from "../../pages/text.ts";
import type { SiteReport, SiteStatus } from "./report.ts";
import { besideOurs, pathOf, priceText } from "./wording.ts";

export type Edits = Pick<SiteReport["changed"][number], "diffs" | "about" | "note">;

const QUOTE_LENGTH = 120;
const CONTEXT_WORDS = 6;

/** Rivals' text may hold characters that steer a terminal, or turn a line around. */
export const inert = (text: string): string =>
  text
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

export const dayOf = (time: string): string =>
  new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

/** A page by its title, less the site's name. */
export function pageTitle({ url, title }: { url: string; title: string }, site: SiteStatus): string {
  const parts = titleParts(title);
  const own = parts.includes(site.name) ? parts.filter((part) => part !== site.name).join(": ") : title;
  return own ? quoted(own, QUOTE_LENGTH) : pathOf(url).replace(/^\/$/, "its home page");
}

export function offerName({ name, sku, url }: { name?: string; sku?: string; url: string }): string {
  const saysMore = sku && likeness(wordsOf(sku), wordsOf(name ?? "")) < 1;
  return `${name ? quoted(name, QUOTE_LENGTH) : pathOf(url)}${saysMore ? ` (${sku})` : ""}`;
}

export const offerAtPrice = (offer: SiteReport["newOffers"][number]): string =>
  `${offerName(offer)}${offer.price === undefined ? "" : ` at ${priceText(offer.price, offer)}`}${besideOurs(offer.price, offer.ours)}`;

/** Goes on from the site's name. `first` is the offer with the widest gap, in words. */
export const undercutText = (count: number, first: string): string =>
  `now undercuts you on ${counted(count, "product")}${count > 1 ? ", most on" : ":"} ${first}`;

/** The first edit: what differs, with a few words on either side. */
export function firstEdit({ diffs: [diff = []] }: Edits): string {
  const parts = diff.map(({ kind, text }, at) => {
    const words = text.split(" ");
    if (kind !== "same" || words.length <= CONTEXT_WORDS + 2) return { kind, text };
    if (at === 0) return { kind, text: `…${words.slice(-CONTEXT_WORDS).join(" ")}` };
    return { kind, text: at === diff.length - 1 ? `${words.slice(0, CONTEXT_WORDS).join(" ")}…` : text };
  });
  const side = (without: string) =>
    quoted(parts.map(({ kind, text }) => (kind === without ? "" : text)).join(""), QUOTE_LENGTH);
  const [before, after] = [side("added"), side("removed")];
  if (diff.length > 1) return `${before} → ${after}`;
  return diff[0]?.kind === "added" ? `added ${after}` : `removed ${before}`;
}

export function gist(edits: Edits): string {
  const more = edits.diffs.length > 1 ? `, and ${counted(edits.diffs.length - 1, "more edit")}` : "";
  return `${firstEdit(edits)}${more}${edits.note ? `. ${edits.note}` : ""}`;
}

/** Goes on from the site's name. */
export function outageText({ state, reasons, wentDown, downSince, asOf }: SiteStatus): string {
  const trouble =
    state === "blocked" ? "does not let Compset in" : state === "partial" ? "can hardly be read" : "cannot be reached";
  const since = downSince && !wentDown ? `, since ${dayOf(downSince)}` : "";
  return `${trouble}${since}. ${reasons[0] ?? ""}${asOf ? ` What is known of it is as of ${dayOf(asOf)}.` : ""}`;
}

/** What a site that is up kept out of sight. Goes on from its name. */
export function unseenText({ unseen = [], reasons }: SiteStatus): string {
  const [first, ...others] = unseen.filter(({ expected }) => !expected);
  if (!first) return `could be read only in part. ${reasons[0]}`;
  return `has ${counted(others.length + 1, "page")} that could not be seen. ${first.reason}`;
}
