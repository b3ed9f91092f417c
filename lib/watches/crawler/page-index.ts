import type { Page } from "../pages/page.ts";
import { stemOf, tidyAddress } from "./addresses.ts";
import { identityOf, isVariantOf } from "./copies.ts";
import type { CrawlState, VisitedPage } from "./state.ts";
import { EndlessSeries } from "./traps.ts";

export function addAlias(page: VisitedPage, ...addresses: string[]): void {
  page.aliases ??= [];
  page.aliases.push(...addresses);
}

function placesOf(url: URL, idle: string[]): string[] {
  const parameters = [...url.searchParams].filter(([name]) => !idle.includes(name));
  return ["", ...parameters.map((parameter) => parameter.join("="))].map((query) => `${stemOf(url)}?${query}`);
}

/** The pages of a crawl so far, each once. Its indexes are rebuilt from the state at every step. */
export class PageIndex {
  readonly series = new EndlessSeries();
  /** The length of the distinct text and links that are held. */
  characters = 0;
  private readonly pages: CrawlState["pages"];
  private readonly byIdentity = new Map<string, VisitedPage>();
  private readonly aliases = new Set<string>();
  private readonly places = new Set<string>();
  private readonly strings = new Map<string, string>();

  constructor({ pages }: CrawlState) {
    this.pages = pages;
    for (const page of pages.values()) this.keep(page);
  }

  /** Menus and footers are on every page, and are held once. */
  private readonly share = (text: string): string => {
    const held = this.strings.get(text);
    if (held !== undefined) return held;
    this.strings.set(text, text);
    this.characters += text.length;
    return text;
  };

  keep(page: VisitedPage): void {
    const kept = { ...page, blocks: page.blocks.map(this.share), links: page.links.map(this.share) };
    this.pages.set(kept.url, kept);
    this.byIdentity.set(identityOf(kept), kept);
    for (const place of placesOf(new URL(kept.url), [])) this.places.add(place);
    this.series.add(kept, kept.depth ?? 0);
    for (const alias of kept.aliases ?? []) this.aliases.add(alias);
  }

  has(url: string): boolean {
    return this.pages.has(url) || this.aliases.has(url);
  }

  /** Whether a page is held at this path and with these query parameters, but for the idle ones. */
  readonly holds = (url: URL, idle: string[]): boolean => placesOf(url, idle).every((place) => this.places.has(place));

  /** Notes the page as another address of one that is held, if it is that, and gives that one. */
  absorb(page: Page): VisitedPage | undefined {
    const canonical = page.canonical ? this.pages.get(tidyAddress(page.canonical)) : undefined;
    const original =
      this.byIdentity.get(identityOf(page)) ??
      (canonical && isVariantOf(page, canonical) ? canonical : this.neighbourOf(page));
    if (!original) return undefined;
    addAlias(original, page.url);
    this.aliases.add(page.url);
    return original;
  }

  /** `/rooms/` for `/rooms/index.html` or `/rooms`, when a counter or a clock keeps the two from being identical. */
  private neighbourOf(page: Page): VisitedPage | undefined {
    const url = new URL(page.url);
    return ["", "/", "/index.html", "/index.php"]
      .map((ending) => this.pages.get(url.origin + stemOf(url) + ending + url.search + url.hash))
      .find((held) => held?.title === page.title);
  }
}
