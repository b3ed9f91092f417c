import { counted, percent, shorten } from "../../../core/wording.ts";
import type { Unexpected, WordDiff } from "../../../watches/pages/report.ts";
import {
  editsByImportance,
  isSeenInPart,
  type SiteEdit,
  sitesByImportance,
  unseenOf,
} from "../../../watches/service/reports/importance.ts";
import { firstEdit, offerAtPrice, offerName } from "../../../watches/service/reports/phrases.ts";
import type { SiteStatus } from "../../../watches/service/reports/report.ts";
import {
  availabilityInWords,
  besideOurs,
  pathOf,
  priceMove,
  shortUrl,
  valueMove,
} from "../../../watches/service/reports/wording.ts";
import type {
  Following,
  PageComparison,
  Report,
  SiteComparison,
  SiteReport,
} from "../../../watches/service/schemas.ts";
import { outcomeOf, renderDelivery, when } from "./render-watch.ts";

/** How much of each list is shown, unless all is asked for. */
const BRIEF = { entries: 10, edits: 3, unexpectedPages: 5, words: 15, pageTerms: 8, pageConcepts: 4, characters: 240 };
const ALL = Object.fromEntries(Object.keys(BRIEF).map((name) => [name, Infinity])) as Extent;

type Extent = typeof BRIEF;
type Lines = string[];

/** A rival's line break must not start a line that passes for ours. */
const indented = (lines: Lines): Lines => lines.map((line) => `  ${line.replaceAll("\n", " ")}`);
const section = (title: string, lines: Lines): Lines => (lines.length > 0 ? [title, ...indented(lines)] : []);

function firstOf<Entry>(entries: Entry[], most: number, render: (entry: Entry) => string | Lines): Lines {
  const more = entries.length - most;
  return [...entries.slice(0, most).flatMap(render), ...(more > 0 ? [`… and ${more} more (--all shows them)`] : [])];
}

const pageLine = ({ url, title }: { url: string; title: string }): string =>
  `${pathOf(url)}  ${shorten(title, 80)}`.trim();
const starred = (text: string, isNew?: boolean): string => (isNew ? `${text} (new)` : text);
const listed = (label: string, words: string[], most: number, gap = ", "): Lines =>
  words.length > 0 ? [`${label}: ${words.slice(0, most).join(gap)}`] : [];

/** In the notation of `git diff --word-diff`. */
function diffLine(diff: WordDiff, { characters }: Extent): string {
  if (diff.length === 1) return `${diff[0].kind === "added" ? "+" : "-"} ${shorten(diff[0].text, characters)}`;
  const parts = diff.map(({ kind, text }) => {
    const shown = shorten(text, characters);
    return kind === "same" ? shown : kind === "added" ? `{+${shown}+}` : `[-${shown}-]`;
  });
  return `~ ${shorten(parts.join(""), 2 * characters)}`;
}

function changeLines(site: SiteReport, extent: Extent): Lines {
  const list = <Entry>(title: string, entries: Entry[], render: (entry: Entry) => string | Lines): Lines =>
    section(title, firstOf(entries, extent.entries, render));
  const { content, menus } = editsByImportance(site);
  const edit = (entry: SiteEdit): Lines =>
    section("url" in entry ? pageLine(entry) : `On ${counted(entry.pages, "page")}`, [
      ...firstOf(entry.diffs, extent.edits, (diff) => diffLine(diff, extent)),
      ...(entry.note ? [entry.note] : []),
    ]);
  const folded = () =>
    `Menus and footers: ${counted(menus.flatMap(({ diffs }) => diffs).length, "edit")}, such as ${firstEdit(menus[0])}`;
  return [
    ...list("Now cheaper than ours", site.undercuts, offerAtPrice),
    ...list(
      "Prices",
      site.prices,
      (price) =>
        `${offerName(price)}  ${priceMove(price)}${besideOurs(price.to, price.ours)}${price.name ? `  ${pathOf(price.url)}` : ""}`,
    ),
    ...list("New offers", site.newOffers, offerAtPrice),
    ...list("No longer listed", site.withdrawnOffers, offerAtPrice),
    ...list("Availability", site.availability, (offer) => {
      return `${offerName(offer)}  ${availabilityInWords(offer.from)} → ${availabilityInWords(offer.to)}`;
    }),
    ...list("Markup and page disagree", site.disagreements ?? [], (offer) => {
      return `${offerAtPrice(offer)}, but ${offer.markedPrice} in the markup`;
    }),
    ...list("New pages", site.added, pageLine),
    ...list("Removed pages", site.removed, pageLine),
    ...list("Edits", content, edit),
    ...list("Moved pages", site.moved, ({ from, to }) => `${pathOf(from)} → ${pathOf(to)}`),
    ...(extent === ALL || menus.length === 0 ? list("Menus and footers", menus, edit) : [folded()]),
  ];
}

function wordLines(
  { terms, concepts }: Pick<PageComparison, "terms" | "concepts">,
  { pageTerms, pageConcepts }: Extent,
): Lines {
  return [
    ...listed(
      "Terms",
      terms.map(({ term }) => term),
      pageTerms,
    ),
    ...listed(
      "Concepts",
      concepts.map((concept) => concept.terms.join(" + ")),
      pageConcepts,
      "; ",
    ),
  ];
}

const linkLines = (links: Unexpected["links"], most: number): Lines =>
  listed(
    "Links to",
    links.map((link) => starred(link.site, link.new)),
    most,
  );

function unexpectedLines({ terms, pages, links }: Unexpected, extent: Extent): Lines {
  const newFirst = <Entry extends { new?: boolean }>(entries: Entry[]): Entry[] =>
    entries.toSorted((a, b) => Number(b.new ?? 0) - Number(a.new ?? 0));
  return section("What they say and we don't", [
    ...listed(
      "Terms",
      newFirst(terms).map((term) => starred(term.term, term.new)),
      extent.words,
    ),
    ...linkLines(newFirst(links), extent.entries),
    ...firstOf(newFirst(pages), extent.unexpectedPages, (page) => {
      const { closest } = page;
      const ours = closest
        ? `Our closest page: ${pathOf(closest.url)} (${percent(closest.similarity)} alike)`
        : "We have no such page";
      return section(starred(pageLine(page), page.new), [ours, ...wordLines(page, extent)]);
    }),
  ]);
}

function heading({ url, name, state, pages, reasons, asOf }: SiteStatus, label = ""): Lines {
  const named = name === shortUrl(url) ? url : `${name.replaceAll("\n", " ")}, ${url}`;
  const stale = asOf ? [`What is known of it is as of ${when(asOf)}.`] : [];
  return [`${label}${named}: ${state}, ${counted(pages, "page")}`, ...indented([...reasons, ...stale])];
}

function setAsideLines({ setAside }: SiteReport, extent: Extent, watch: string): Lines {
  if (extent !== ALL) {
    const counts = setAside.map(({ reason, count }) => `${count} ${reason}`);
    return counts.length > 0 ? [`Edits set aside: ${counts.join(", ")} (--all shows them)`] : [];
  }
  return setAside.flatMap(({ reason, why, count, edits }) =>
    section(`Set aside (${reason}). ${why}`, [
      ...edits.map(({ url, diff }) => `${pathOf(url)}  ${diffLine(diff, extent)}`),
      ...(count > edits.length ? [`… and ${count - edits.length} more`] : []),
      ...(reason === "reading" ? [] : [`To be told of these: compset watch edit ${watch} --also-report ${reason}`]),
    ]),
  );
}

function siteLines(site: SiteReport, extent: Extent, watch: string): Lines {
  const changes = changeLines(site, extent);
  const calm = isSeenInPart(site)
    ? `No change in the ${counted(site.compared ?? site.pages, "page")} compared.`
    : "No changes.";
  const quiet = site.first ? "This is the first look, so changes show from the next run." : calm;
  return [
    ...heading(site),
    ...indented([
      ...(changes.length > 0 || site.pages === 0 || site.downSince ? changes : [quiet]),
      ...section(
        'Pictures of before and after, which "watch pictures" saves',
        firstOf(site.pictures, extent.edits, ({ url }) => pathOf(url)),
      ),
      ...section(
        "Not seen",
        firstOf(unseenOf(site), extent.edits, ({ url, reason }) =>
          reason.includes(url) ? reason : `${url}: ${reason}`,
        ),
      ),
      ...setAsideLines(site, extent, watch),
      ...unexpectedLines(site.unexpected, extent),
    ]),
  ];
}

function followingLines(
  { market, k, notes, items, values, shifts = [], themes = [] }: Following,
  extent: Extent,
): Lines {
  const moves = items.flatMap(({ name, rivals, entered, left }) =>
    section(name, [
      ...listed(
        "Rivals",
        rivals.map((rival) => shorten(rival.name, 40)),
        extent.entries,
        "; ",
      ),
      ...entered.map((rival) => `+ ${rival.name} entered at rank ${rival.to}`),
      ...left.map((rival) => `- ${rival.name} left${rival.gone ? " the market" : ""}, from rank ${rival.from}`),
    ]),
  );
  const moved = firstOf(values, 2 * extent.entries, (move) => `${move.rival.name}: ${valueMove(move)}`);
  const shifted = firstOf([...themes, ...shifts], extent.entries, ({ item, text }) => `${item.name}: ${text}`);
  return section(`The top ${k} rivals in ${market}`, [
    ...notes,
    ...section("Shifts in reviews", shifted),
    ...moves,
    ...section("Values that moved", moved),
  ]);
}

const paragraphs = (blocks: Lines[]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");

export function renderReport({ run, summary, mine, sites, following }: Report, all?: boolean): string {
  const extent = all ? ALL : BRIEF;
  return paragraphs([
    [`${run.watch}, run ${run.id} at ${when(run.startedAt)}: ${outcomeOf(run)}`],
    summary,
    ...sitesByImportance(sites).map((site) => siteLines(site, extent, run.watch)),
    following ? followingLines(following, extent) : [],
    mine ? heading(mine, "Our site, ") : [],
    run.alerts.map(renderDelivery),
  ]);
}

function pairLines(pair: PageComparison, extent: Extent): Lines {
  const { theirs, similarity, links } = pair;
  const lines = [...wordLines(pair, extent), ...linkLines(links, extent.entries)];
  const title = `${theirs.url}  ${shorten(theirs.title, 80)} (${percent(similarity)} alike)`;
  return section(title, lines.length > 0 ? lines : ["It says nothing that our page doesn't."]);
}

export function renderPairs(pairs: PageComparison[], all?: boolean): string {
  if (pairs.length === 0) return "No rival's page has a term in common with that one.";
  const title = `What they say and ${pairs[0].ours.url} doesn't`;
  return paragraphs([[title], ...pairs.map((pair) => pairLines(pair, all ? ALL : BRIEF))]);
}

export function renderComparison({ mine, sites: [site], pair }: SiteComparison, all?: boolean): string {
  if (pair) return renderPairs([pair], all);
  const found = unexpectedLines(site.unexpected, all ? ALL : BRIEF);
  return paragraphs([
    [...(mine ? heading(mine, "Our site, ") : []), ...heading(site, "Theirs, ")],
    found.length > 0 ? found : ["They say nothing that we don't."],
  ]);
}
