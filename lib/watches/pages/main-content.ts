import { hasPrice } from "./amounts.ts";
import type { Block, Outline, Region } from "./outline.ts";
import { HEADING, REVEALED } from "./page.ts";

const FURNITURE_TAGS = new Set(["nav", "footer", "aside", "dialog", "select", "menu"]);
const FURNITURE_ROLES = /navigation|banner|contentinfo|complementary|dialog|search|menu/;
const FURNITURE_NAMES = new RegExp(
  `(?:^|[^a-z])(?:${[
    "nav|navbar|navigation|megamenu|submenu|breadcrumbs?|footer|sidebar|masthead|topbar|toolbar|pagination|pager|toc",
    "cookies?|consent|gdpr|modal|popup|drawer|newsletter|subscribe|signup|login|minicart|dropdown|tooltip",
    "share|sharing|social|related|recommended|recommendations|ads?|advert|advertisement|sponsored|skip",
    "comments|respond|byline|author|tags|filters?|facets?|sr-only|visually-hidden|screen-reader-text",
  ].join("|")})(?![a-z])`,
);
/** A menu may be a restaurant's, and a header an article's: these are furniture only if they are mostly links. */
const DOUBTFUL_NAMES = /menu|header|widget/;
/** Classes such as "has-sidebar" and "md:nav" describe an element without naming it. */
const DESCRIBING_CLASS = /^(?:has|with|no|is|tag|category)-|[:[]/;

/** The share of the page's prose that a `main` element must hold to be believed. */
const MAIN_SHARE = 0.15;
/** The content lies in the smallest element with this share of the prose that is left. */
const CORE_SHARE = 0.85;
/** Names that leave less than this share of the prose were misread. */
const MIN_LEFT = 0.1;
/** A shorter page is kept whole. */
const MIN_CORE = 1_000;
/** A product's card in a listing has at most this many blocks. */
const CARD_BLOCKS = 12;

type Span = Pick<Region, "start" | "end">;
type Measure = (span: Span) => number;

/** Sums a measure over any run of blocks in constant time. What a click reveals has no say in the layout. */
function summed(blocks: Block[], measure: (block: Block, at: number) => number): Measure {
  const sums = new Float64Array(blocks.length + 1);
  for (let at = 0; at < blocks.length; at++)
    sums[at + 1] = sums[at] + (blocks[at].role & REVEALED ? 0 : measure(blocks[at], at));
  return ({ start, end }) => sums[end] - sums[start];
}

const proseOf = ({ text, linked }: Block): number => text.length * (1 - linked);
const isMain = ({ element }: Region): boolean => element.name === "main" || element.attribs.role === "main";

const [DOUBTFUL, FURNITURE] = [1, 2];

/** What one class or id says of an element. */
function judgeName(name: string): number {
  if (DESCRIBING_CLASS.test(name)) return 0;
  const words = name.replace(/([a-z])(?=[A-Z])/g, "$1-").toLowerCase();
  return FURNITURE_NAMES.test(words) ? FURNITURE : DOUBTFUL_NAMES.test(words) ? DOUBTFUL : 0;
}

/** A page uses few names, and few lists of them, many times over. So each is judged once. */
function namesReader(): (names?: string) => number {
  const verdicts = new Map<string, number>();
  const read = (names = ""): number => {
    let verdict = verdicts.get(names);
    if (verdict === undefined) {
      const each = names.split(/\s+/);
      verdict = each.length === 1 ? judgeName(names) : each.reduce((worst, name) => Math.max(worst, read(name)), 0);
      verdicts.set(names, verdict);
    }
    return verdict;
  };
  return read;
}

/** Which blocks are the page's own content, as against its menus, footers and banners: 1 for each that is. */
export function mainContent({ blocks, regions }: Outline): Uint8Array {
  const kept = new Uint8Array(blocks.length).fill(1);
  const keepOnly = ({ start, end }: Span) => kept.fill(0, 0, start).fill(0, end);
  const page = { start: 0, end: blocks.length };
  const length = summed(blocks, ({ text }) => text.length);
  const prose = summed(blocks, proseOf);
  const prices = summed(blocks, ({ text }) => Number(text.length < 200 && hasPrice(text)));
  const scope = regions.findLast((region) => isMain(region) && prose(region) > MAIN_SHARE * prose(page)) ?? page;
  keepOnly(scope);

  const readNames = namesReader();
  const named: Region[] = [];
  for (const region of regions) {
    if (region.start < scope.start || region.end > scope.end) continue;
    const { name, attribs } = region.element;
    const isMostlyLinks = prose(region) < 0.5 * length(region) && prices(region) === 0;
    // Whatever its name, an element with most of the page's prose is a wrapper, or was left unclosed.
    const share = prose(region) / (prose(scope) || 1);
    const isDeclared = FURNITURE_TAGS.has(name) || (attribs.role !== undefined && FURNITURE_ROLES.test(attribs.role));
    if (isDeclared && !(name === "aside" && prices(region) > 0)) {
      if (share < 0.8 || isMostlyLinks || name === "footer") kept.fill(0, region.start, region.end);
    } else if (share < 0.5) {
      const verdict = Math.max(readNames(attribs.class), readNames(attribs.id), name === "header" ? DOUBTFUL : 0);
      if (verdict === FURNITURE || (verdict === DOUBTFUL && isMostlyLinks)) named.push(region);
    }
  }
  const unnamed = kept.slice();
  for (const { start, end } of named) unnamed.fill(0, start, end);
  const proseIn = (chosen: Uint8Array) => summed(blocks, (block, at) => chosen[at] * proseOf(block));
  if (proseIn(unnamed)(page) >= MIN_LEFT * proseIn(kept)(page)) kept.set(unnamed);

  // A price counts for as much as a sentence, so that a listing of linked cards is not lost beside a paragraph.
  const rest = proseIn(kept);
  const restPrices = summed(blocks, (_, at) => kept[at] * prices({ start: at, end: at + 1 }));
  const weight = (span: Span) => rest(span) + 40 * restPrices(span);
  const core = regions.find((region) => region.end - region.start > 1 && weight(region) > CORE_SHARE * weight(page));
  if (core && weight(core) > MIN_CORE) {
    const spared = regions.filter(
      (region) => region.element.name === "h1" || (region.element.name === "table" && restPrices(region) > 0),
    );
    const before = kept.slice();
    keepOnly(core);
    for (const { start, end } of spared) kept.set(before.subarray(start, end), start);
  }

  const inCard = new Uint8Array(blocks.length);
  for (const region of regions) {
    if (region.end - region.start <= CARD_BLOCKS && prices(region) > 0) inCard.fill(1, region.start, region.end);
  }
  blocks.forEach(({ linked, role, text }, at) => {
    if (linked > 0.8 && !(role & HEADING) && !inCard[at] && text.length < 80) kept[at] = 0;
  });
  return kept;
}
