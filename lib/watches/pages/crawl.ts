import { openSnapshot, packSnapshot } from "../../core/snapshot.ts";
import type { Offer, Page } from "./page.ts";
import type { SiteState } from "./report.ts";

/** What earlier runs saw in one place on a page. Texts are held as digests. */
export interface Recurrence {
  /** Its versions, the present one last. */
  versions: string[];
  /** The text around the numbers that moved, if nothing else did, and in how many runs on end they have. */
  counter?: { shape: string; runs: number };
  quietRuns: number;
  /** Once the user has heard that it keeps changing: the text that they were last shown. */
  lastTold?: string;
}

/** An offer that its page had, and that is either withdrawn, or still named there and no longer readable. */
export interface LapsedOffer extends Offer {
  withdrawn: boolean;
}

export interface CrawledPage extends Page {
  etag?: string;
  /** Of the answer that it was read from. The same answer need not be read again. */
  digest?: string;
  lastModified?: string;
  /** Other addresses that serve this same page. */
  aliases?: string[];
  /** In the run in which a browser first shows it: the page as its HTML has it, which the last copy is compared with. */
  unrendered?: Page;
  /** The rest is what a baseline remembers of earlier runs. */
  recurrences?: Recurrence[];
  lapsed?: LapsedOffer[];
  /** Of a PDF: no page links to it any more. */
  isReplaced?: boolean;
  /** The runs on end in which it gave no usable answer. */
  unreadRuns?: number;
  addedAt?: number;
}

/** How long a trouble has gone on. `isTold` once the user has heard that it has lasted. */
export interface Streak {
  since: number;
  runs: number;
  isTold: boolean;
}

/** A page that a crawl could not see, in whole or in part. */
export interface BlindSpot {
  url: string;
  reason: string;
  /** It was never watched, and the site or the watch means it so: robots.txt bars it, or it is for members. */
  expected?: boolean;
  /** In a baseline. */
  streak?: Streak;
}

/** One site in one run. A baseline, which is all that is known of a site so far, has the same shape. */
export interface Crawl {
  /** The start address, as the watch has it. */
  url: string;
  state: SiteState;
  /** Why the state is not `ok`, in sentences for the user. */
  reasons: string[];
  /** Whether every address that came to light was tried, with no limit reached. */
  complete: boolean;
  /** Pages whose condition is `ok` or `needs-browser`, each once, under the address that it settled on. */
  pages: CrawledPage[];
  /** Addresses that answered 404, 410 or a soft 404. */
  gone: string[];
  /** Addresses that gave no usable answer: an error, a time-out, a challenge, an outage notice or an empty page. */
  failed: string[];
  /** Each with its final target, on the site or off it. */
  redirects: { from: string; to: string }[];
  /** Addresses that were not tried, because of a limit or robots.txt. */
  unfetched: string[];
  /** Releases before 0.3.0 kept no such list. */
  blindSpots?: BlindSpot[];
}

/** A trouble that is still there in this many runs on end has lasted. */
export const LASTING_RUNS = 3;
/** So has one that two runs this far apart have met, so that a daily watch hears of it on the second day. */
const LASTING_MS = 20 * 3600_000;

/** A trouble's streak, after one more run with it. */
export function prolonged({ since, runs, isTold }: Streak, now: number): Streak {
  return { since, runs: runs + 1, isTold: isTold || runs + 1 >= LASTING_RUNS || now - since >= LASTING_MS };
}

const FORMAT = { kind: "crawl", version: 1 };

/*
 * Menus, footers and their links repeat on every page, so each distinct string is stored once and pages hold numbers.
 * An opened crawl shares those strings in memory too.
 */

type Sections = { text: Uint8Array; ends: Uint32Array; references: Uint32Array; roles: Uint8Array };
type StoredPage = Omit<CrawledPage, "blocks" | "links" | "roles"> & { blocks: number; links: number };
type Header = Omit<Crawl, "pages"> & { pages: StoredPage[] };

export function packCrawl(crawl: Crawl): Uint8Array {
  const numbers = new Map<string, number>();
  const total = (size: (page: Page) => number) => crawl.pages.reduce((sum, page) => sum + size(page), 0);
  const references = new Uint32Array(total((page) => page.blocks.length + page.links.length));
  const allRoles = new Uint8Array(total((page) => page.blocks.length));
  let [referenceAt, roleAt, textBytes] = [0, 0, 0];
  const pages = crawl.pages.map(({ blocks, links, roles, ...rest }): StoredPage => {
    for (const string of blocks.concat(links)) {
      let number = numbers.get(string);
      if (number === undefined) {
        number = numbers.size;
        numbers.set(string, number);
        textBytes += Buffer.byteLength(string);
      }
      references[referenceAt++] = number;
    }
    allRoles.set(roles, roleAt);
    roleAt += blocks.length;
    return { ...rest, blocks: blocks.length, links: links.length };
  });

  const text = Buffer.alloc(textBytes);
  let end = 0;
  const ends = Uint32Array.from(numbers.keys(), (string) => {
    end += text.write(string, end);
    return end;
  });
  return packSnapshot(FORMAT, { ...crawl, pages } satisfies Header, { text, ends, references, roles: allRoles });
}

export function openCrawl(bytes: Uint8Array): Crawl {
  const { header, sections } = openSnapshot<Header, Sections>(FORMAT, bytes);
  const text = Buffer.from(sections.text.buffer, sections.text.byteOffset, sections.text.length);
  const strings = Array.from(sections.ends, (end, at) => text.toString("utf8", sections.ends[at - 1] ?? 0, end));
  let [referenceAt, roleAt] = [0, 0];
  const take = (length: number) => Array.from({ length }, () => strings[sections.references[referenceAt++]]);
  const pages = header.pages.map((page) => {
    const roles = Array.from(sections.roles.subarray(roleAt, roleAt + page.blocks));
    roleAt += page.blocks;
    return { ...page, blocks: take(page.blocks), links: take(page.links), roles };
  });
  return { ...header, pages };
}
