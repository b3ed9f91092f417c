import { hash } from "node:crypto";
import { mainBlocks, type Page } from "../pages/page.ts";
import { countOf } from "../pages/text.ts";
import { pathOf } from "./addresses.ts";
import type { CrawlState, PatternCounts } from "./state.ts";

const REPEATS_OF_A_FOLDER = 3;
const COPIES_OF_A_SHAPE = 20;
const BLANK_CALENDAR_PAGES = 12;
const NUMBERED_PAGES = 100;

const CALENDAR_WORD = /calend|kalend|[?&/](cal|date|day|week|month|year)s?[=/?]/i;
const ENDS_IN_A_DATE = /\b(19|2\d)\d\d[-/](0?[1-9]|1[0-2])([-/]\d\d?)?(\/|\.html?)?($|[?&])/;
const NAMES_A_MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6},? (19|2\d)\d\d\b/i;
const DATE_PART =
  /\d+(st|nd|rd|th)?|\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)\b/gi;

/** A relative link on a page that answers at any depth makes `/more/more/more/`. */
export function repeatsFolders(url: URL): boolean {
  // Dates repeat numbers, and sharded paths single letters.
  const allowed = (folder: string) => REPEATS_OF_A_FOLDER + Number(/^(\d+|.)$/.test(folder));
  return [...countOf(url.pathname.split("/").filter(Boolean))].some(([folder, count]) => count > allowed(folder));
}

/** An address without its numbers and its query's values. */
function shapeOf(url: URL): string {
  return `${(url.pathname + url.hash).replace(/\d+/g, "0")}?${[...new Set(url.searchParams.keys())].join("&")}`;
}

export function patternCountsOf({ shapes }: CrawlState, url: URL): PatternCounts {
  const shape = shapeOf(url);
  const counts = shapes.get(shape) ?? { pages: 0, copies: 0, blanks: 0, idle: [] };
  shapes.set(shape, counts);
  return counts;
}

export function countCopy(state: CrawlState, copy: URL, original: URL): void {
  const counts = patternCountsOf(state, copy);
  const differing = [...copy.searchParams].filter(([name, value]) => !original.searchParams.has(name, value));
  counts.copies++;
  counts.idle = [...new Set([...counts.idle, ...differing.map(([name]) => name)])];
}

/**
 * Whether addresses like this one have given little but blanks or copies: sort orders, filters and session ids. Among
 * copies, one is still tried unless we hold the page that it would repeat, since it may be the only link to a new one.
 */
export function isUnproductive(state: CrawlState, url: URL, holds: (url: URL, idle: string[]) => boolean): boolean {
  const { pages, copies, blanks, idle } = patternCountsOf(state, url);
  const enough = COPIES_OF_A_SHAPE + 3 * pages;
  return blanks >= enough || (copies >= enough && holds(url, idle));
}

/** Notices series of pages that differ only in their dates or numbers, which a server can make for ever. */
export class EndlessSeries {
  private readonly counts = new Map<string, number>();

  /** Nothing for a page that cannot be part of one: a catalogue is numbered too, but is not a hundred links deep. */
  private static seriesOf(page: Page, depth: number): { key: string; allowed: number } | undefined {
    const path = pathOf(new URL(page.url));
    const isCalendar = CALENDAR_WORD.test(path) || ENDS_IN_A_DATE.test(path) || NAMES_A_MONTH.test(page.title);
    if (!isCalendar && depth <= NUMBERED_PAGES) return undefined;
    const words = new Set(
      mainBlocks(page)
        .join(" ")
        .replace(DATE_PART, " ")
        .match(/\p{L}+/gu),
    );
    const allowed = isCalendar ? BLANK_CALENDAR_PAGES : NUMBERED_PAGES;
    return { key: hash("sha1", [...words].sort().join(" ")), allowed };
  }

  add(page: Page, depth: number): void {
    const series = EndlessSeries.seriesOf(page, depth);
    if (series) this.counts.set(series.key, (this.counts.get(series.key) ?? 0) + 1);
  }

  hasEnoughLike(page: Page, depth: number): boolean {
    const series = EndlessSeries.seriesOf(page, depth);
    return series !== undefined && (this.counts.get(series.key) ?? 0) >= series.allowed;
  }
}
