import type { Outline } from "../pages/outline.ts";
import { titleParts } from "../pages/text.ts";
import type { Layout } from "./layout.ts";
import type { NamedTag } from "./price-tags.ts";
import { BUY_BUTTON, PRICE_LIST, PURCHASE_OPTION } from "./vocabulary.ts";

/** How many blocks of options and badges can stand between a product's headline and its price. */
const HEADLINE_REACH = 60;
/** And between its price and its button. */
const BUTTON_REACH = 20;
const LONG_ROW = 5;
const TILE_BLOCKS = 12;
const CALL_TO_BUY = /^(?:buy|get|order|play) /;

const plain = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

/** The block that names what the page is about. A logo can be an `h1` too, so the title has a say. */
function headlineOf({ blocks, title }: Outline, { headlines }: Layout): number {
  const inTitle = headlines.filter((at) => plain(title).includes(plain(blocks[at].text).slice(0, 30)));
  const opensTitle = (text: string) => text.length >= title.length / 4 && title.startsWith(text);
  return (
    inTitle.sort((a, b) => blocks[b].text.length - blocks[a].text.length)[0] ??
    headlines[0] ??
    blocks.findIndex(({ text }) => opensTitle(text))
  );
}

/** Whether a button stands between a price and the next. */
const isSold = (buttons: number[], tag: NamedTag, next?: NamedTag): boolean =>
  buttons.some((at) => at >= tag.start && at < (next?.start ?? Infinity));

/** Plans and dishes come in a row of like prices, each with a name. A product's price stands alone or among its options. */
function isOneOfSeveral([first, second, third]: NamedTag[], buttons: number[], layout: Layout): boolean {
  if (!second || !first.name || first.name === second.name || !layout.areBoxedAlike(first.element, second.element))
    return false;
  if (PURCHASE_OPTION.test(first.name)) return false;
  return isSold(buttons, first, second)
    ? isSold(buttons, second, third)
    : third !== undefined && layout.areBoxedAlike(first.element, third.element);
}

/** The first tile of a long listing can seem to be named by the headline above it. */
function headsRow(first: NamedTag, tags: NamedTag[], buttons: number[], layout: Layout): boolean {
  const row = tags.slice(tags.indexOf(first)).slice(0, LONG_ROW);
  const goesOn = (tag: NamedTag, at: number) =>
    tag.start - row[at].end < TILE_BLOCKS &&
    tag.name !== "" &&
    !tag.label &&
    layout.areBoxedAlike(first.element, tag.element);
  return (
    row.length === LONG_ROW &&
    row.slice(1).every(goesOn) &&
    isSold(buttons, first, row[1]) === isSold(buttons, row[1], row[2])
  );
}

/**
 * The prices that are a page's own, if it is about one thing: first that thing's. Beside a product stand others, which
 * have pages of their own. But a hotel's page, which has no cart, goes on to its rooms.
 */
export function productPrices(tags: NamedTag[], outline: Outline, layout: Layout): NamedTag[] | undefined {
  const { blocks, title } = outline;
  const headline = headlineOf(outline, layout);
  const [subject = ""] = titleParts(title);
  const name = blocks[headline]?.text ?? subject;
  if (!name || PRICE_LIST.test(name)) return undefined;

  const names = [plain(name), plain(subject)].filter(Boolean);
  const namesPage = (tag: NamedTag) => {
    const said = plain(tag.name);
    return names.some(
      (own) => said === own || (CALL_TO_BUY.test(said) && `${said.replace(CALL_TO_BUY, "")} `.startsWith(`${own} `)),
    );
  };
  const buttons = blocks.flatMap(({ text, linked }, at) =>
    linked > 0 && text.length < 80 && BUY_BUTTON.test(text) ? at : [],
  );
  const isTile = (tag: NamedTag, at: number) =>
    layout.isLink(tag.start) ||
    (layout.isLink(tag.nameBlock ?? tag.start) &&
      [tags[at - 1], tags[at + 1]].some((other) => other && layout.areBoxedAlike(tag.element, other.element)));
  const below = tags.filter((tag, at) => namesPage(tag) || (tag.start >= headline - 3 && !isTile(tag, at)));
  const [first] = below;
  const bearsName = first && first.nameBlock !== headline && namesPage(first);
  if (first && !bearsName && headsRow(first, tags, buttons, layout)) return undefined;
  if (buttons.length === 0) {
    const rest = below.slice(1).filter(({ period }) => period || below.length > 2);
    return first && namesPage(first) ? [{ ...first, name }, ...rest] : undefined;
  }

  const isByButton = ({ start }: NamedTag, at: number) => at >= start && at < start + BUTTON_REACH;
  const isNear = first && (first.start < headline + HEADLINE_REACH || buttons.some((at) => isByButton(first, at)));
  // The box with the price and the button can come before the headline.
  const inBox = buttons[0] < headline ? tags.findLast((tag) => isByButton(tag, buttons[0])) : undefined;
  const lead = below.find(namesPage) ?? (isNear ? (isOneOfSeveral(below, buttons, layout) ? undefined : first) : inBox);
  return lead && [{ ...lead, name }];
}
