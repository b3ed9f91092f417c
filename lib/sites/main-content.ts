import { hasPrice } from "./amounts.ts";
import type { Block, Outline, Region } from "./outline.ts";
import { HEADING } from "./page.ts";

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
/** Classes such as "has-sidebar" and "tag-social" describe an element without naming it. */
const DESCRIBING_CLASS = /(?:^|\s)(?:has|with|no|is|tag|category)-\S*|\S*[:[]\S*/g;

class Measures {
  readonly #all: Float64Array;
  readonly #prose: Float64Array;
  readonly #prices: Float64Array;

  constructor(blocks: Block[], kept?: Uint8Array) {
    const running = (measure: (block: Block) => number) => {
      const sums = new Float64Array(blocks.length + 1);
      blocks.forEach((block, at) => {
        sums[at + 1] = sums[at] + (kept?.[at] === 0 ? 0 : measure(block));
      });
      return sums;
    };
    this.#all = running(({ text }) => text.length);
    this.#prose = running(({ text, linked }) => text.length * (1 - linked));
    this.#prices = running(({ text }) => Number(text.length < 200 && hasPrice(text)));
  }

  length = ({ start, end }: Span): number => this.#all[end] - this.#all[start];
  prose = ({ start, end }: Span): number => this.#prose[end] - this.#prose[start];
  prices = ({ start, end }: Span): number => this.#prices[end] - this.#prices[start];
}

type Span = Pick<Region, "start" | "end">;

const within = (inner: Span, outer: Span): boolean => inner.start >= outer.start && inner.end <= outer.end;
const isMain = ({ element }: Region): boolean => element.name === "main" || element.attribs.role === "main";

function namesOf({ element: { attribs } }: Region): string {
  if (!attribs.class && !attribs.id) return "";
  return `${attribs.class ?? ""} ${attribs.id ?? ""}`
    .replace(DESCRIBING_CLASS, "")
    .replace(/([a-z])(?=[A-Z])/g, "$1-")
    .toLowerCase();
}

/** Which blocks are the page's own content, as against its menus, footers, banners and forms: 1 for each that is. */
export function mainContent({ blocks, regions }: Outline): Uint8Array {
  const kept = new Uint8Array(blocks.length).fill(1);
  const page = { start: 0, end: blocks.length };
  const whole = new Measures(blocks);
  const main = regions.findLast((region) => isMain(region) && whole.prose(region) > 0.15 * whole.prose(page));
  const scope = main ?? page;
  kept.fill(0, 0, scope.start).fill(0, scope.end);

  for (const region of regions) {
    if (!within(region, scope)) continue;
    const { name, attribs } = region.element;
    const share = whole.prose(region) / (whole.prose(scope) || 1);
    const mostlyLinks = whole.prose(region) < 0.5 * whole.length(region) && whole.prices(region) === 0;
    const names = namesOf(region);
    const declared = FURNITURE_TAGS.has(name) || (attribs.role !== undefined && FURNITURE_ROLES.test(attribs.role));
    const furniture =
      (declared && (share < 0.8 || !mostlyLinks === false || name === "footer")) ||
      (share < 0.5 && name !== "body" && FURNITURE_NAMES.test(names)) ||
      (mostlyLinks && share < 0.5 && (name === "header" || DOUBTFUL_NAMES.test(names)));
    if (furniture) kept.fill(0, region.start, region.end);
  }

  const rest = new Measures(blocks, kept);
  const core = regions.find((region) => rest.prose(region) >= 0.85 * rest.prose(page));
  if (core) kept.fill(0, 0, core.start).fill(0, core.end);

  const listed = new Uint8Array(blocks.length);
  for (const region of regions) {
    if (region.end - region.start <= 12 && rest.prices(region) > 0) listed.fill(1, region.start, region.end);
  }
  blocks.forEach((block, at) => {
    if (block.linked > 0.8 && !(block.role & HEADING) && !listed[at] && block.text.length < 80) kept[at] = 0;
  });
  return kept.includes(1) ? kept : kept.fill(1);
}
