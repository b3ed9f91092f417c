import type { Element } from "domhandler";
import { prevElementSibling, textContent } from "domutils";
import { hasPrice } from "./amounts.ts";
import { leadingText } from "./document.ts";
import { CHALLENGE, CHALLENGE_SCRIPT, GONE, OUTAGE, type Wording } from "./notices.ts";
import type { Block, Outline } from "./outline.ts";
import { CODE, type Condition, HEADING, REVEALED } from "./page.ts";
import { NOTICE_LENGTH } from "./template.ts";
import { titleParts } from "./text.ts";

const ARTICLE_TITLE = /^(?:how|why|what|fix)\b/i;
/** "If we can't find what you need, we order it" and "Can't find it?" give notice of nothing. */
const SUPPOSITION =
  /(?:^|(?<=[.!?] ))(?:(?:if|when|should|in case) [^.!?]*|(?:can't|cannot|couldn't|didn't) [^.!?]*\?)/gi;
const EXCLAMATION = /^(?:oops|whoops|sorry|uh.oh|hmm|error)\W*$/i;
const ASKS_FOR_SCRIPTS =
  /(?:enable|turn on|requires?|needs?|activate|without) (?:java)?script|javascript (?:is (?:req|dis|need)|must)|(?:a[ck]tiv|habilit|abilit)\S* (?:\S+ )?javascript|javascript (?:\S+ )?(?:aktivier|inschakel)/i;
const LOADING = /^(?:loading|please wait)\b.{0,20}$/i;

/** Shops fill their "not found" pages with suggestions. */
const PADDED_NOTICE_LENGTH = 3_000;
const SHORT_HEADLINE = 45;
const SHELL_LENGTH = 150;
/** On a page with more to say, an empty mount is a chat box or a map. */
const THIN_LENGTH = 1_500;
const PRICE_BOX = /(?:^|\s)(?:product[-_]*)?price(?:\s|$)/i;
const CONTENT_BOX = /^(?:products?|items|catalog(?:ue)?|shop|plans|pric(?:es|ing)|rooms|listings?|content)(?![a-z])/;
const PLACEHOLDER = /\{\{ ?[\w.]+ ?\}\}/;

const MORE_BOX = /^more |infinite|sentinel|load-?more|lazy-?(?:list|grid)/i;
const MORE_BUTTON =
  /^\W*(?:(?:load|show|view|see) (?:more|all)|mehr (?:laden|anzeigen)|(?:voir|charger) plus|(?:cargar|ver) más)/i;
const BILLING_SWITCH = /^\W*(?:(?:pay|bill|billed) )?(?:yearly|annual|jährlich|annuel|anual)/i;
const LOADS_DATA = /\bfetch\(|XMLHttpRequest|IntersectionObserver|attachShadow|hashchange/;
const WRITES_TEXT = /innerHTML|innerText|textContent|insertAdjacent|\.append(?:Child)?\(/;

export const isShown = ({ role }: Block): boolean => !(role & REVEALED);
const isCode = ({ attribs }: Element): boolean => !/json/i.test(attribs.type ?? "");
const lengthOf = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);
const straight = (text: string): string => text.replaceAll("’", "'").replace(SUPPOSITION, "");

function noticeIn(outline: Outline, main: Block[], hasOffers: boolean): Condition | undefined {
  const length = lengthOf(main);
  if (length >= PADDED_NOTICE_LENGTH) return undefined;
  const h1 = outline.regions.find(({ element, start }) => element.name === "h1" && isShown(outline.blocks[start]));
  const lead = main.find(({ text }) => !EXCLAMATION.test(text));
  const heading = h1 ? outline.blocks[h1.start] : main.find(({ role }) => role & HEADING);
  const headlines = [...titleParts(outline.title), heading?.text ?? "", lead?.text ?? ""]
    .filter(
      (text) => text.length < NOTICE_LENGTH && !ARTICLE_TITLE.test(text) && !ARTICLE_TITLE.test(heading?.text ?? ""),
    )
    .map(straight);
  if (length >= NOTICE_LENGTH || hasOffers) {
    // Beside a price, "no longer available" is said of the product, and the page is still there.
    const ofThePage = headlines.filter(
      (text) => text.length < SHORT_HEADLINE && (!hasOffers || /page|404/i.test(text)),
    );
    return ofThePage.some((text) => GONE.headline.test(text)) ? "gone" : undefined;
  }

  const says = ({ headline, sentence }: Wording) =>
    headlines.some((text) => headline.test(text)) || main.some(({ text }) => sentence.test(straight(text)));
  const loadsChallenge = outline.scripts.some(({ attribs }) => CHALLENGE_SCRIPT.test(attribs.src ?? ""));
  if (says(CHALLENGE) || (loadsChallenge && length < SHELL_LENGTH)) return "challenge";
  if (says(GONE) || main.some(({ text, role }) => role & HEADING && text === "404")) return "gone";
  return says(OUTAGE) ? "outage" : undefined;
}

/** An empty box right under the headline, or one named for goods. Those for search results and pop-ups are on every page. */
function awaitsContent(box: Element): boolean {
  const { id } = box.attribs;
  return id !== undefined && box.name !== "span" && (CONTENT_BOX.test(id) || prevElementSibling(box)?.name === "h1");
}

/** Whether a control promises what the HTML does not hold: more products, or the prices for a year. */
function promisesMore({ controls, blocks }: Outline, hasOffers: boolean): boolean {
  const labels = controls.filter(({ name }) => name !== "option" && name !== "summary").map(leadingText);
  const hidden = blocks.filter((block) => !isShown(block));
  return (
    ((hasOffers || hidden.length === 0) && labels.some((words) => MORE_BUTTON.test(words))) ||
    (labels.some((words) => BILLING_SWITCH.test(words)) && !hidden.some(({ text }) => hasPrice(text)))
  );
}

/** Whether a page that reads well enough without its scripts has left a gap for them to fill. */
export function awaitsScripts(outline: Outline, own: Block[], hasOffers: boolean): boolean {
  const { blanks, controls, regions, scripts } = outline;
  if (!scripts.some(isCode)) return false;
  const length = lengthOf(own);
  const isBlank = (names: RegExp) => blanks.some(({ attribs }) => names.test(`${attribs.id} ${attribs.class}`));
  if ((!hasOffers && isBlank(PRICE_BOX)) || isBlank(MORE_BOX) || promisesMore(outline, hasOffers)) return true;
  if (length >= THIN_LENGTH) return false;
  const tabs = controls.filter(({ attribs }) => attribs.role === "tab");
  const panels = regions.filter(({ element }) => element.attribs.role === "tabpanel");
  if (tabs.length > Math.max(1, panels.length) && outline.blocks.every(isShown)) return true;
  const isUnfilled = ({ text, role }: Block) => !(role & CODE) && (LOADING.test(text) || PLACEHOLDER.test(text));
  const isBare =
    length < NOTICE_LENGTH && blanks.some((box) => box.name.includes("-") || (!hasOffers && awaitsContent(box)));
  // Libraries and tag managers run to many kilobytes, and fetch on every page.
  const hasTarget = blanks.some(({ name, attribs }) => name !== "span" && attribs.id !== undefined);
  const draws = (code: string) => WRITES_TEXT.test(code) && (hasTarget || /click|change|scroll/.test(code));
  const loadsData = scripts
    .map(textContent)
    .some((code) => code.length < 3_000 && (LOADS_DATA.test(code) || draws(code)));
  return outline.hasEmptyMount || isBare || loadsData || own.some(isUnfilled);
}

/** `own` is the main content, and is empty where the page has only menus and footers. */
export function conditionOf(outline: Outline, own: Block[], hasOffers: boolean): Condition {
  const main = own.length > 0 ? own : outline.blocks.filter(isShown);
  const notice = noticeIn(outline, main, hasOffers);
  if (notice) return notice;

  const content = main.filter(({ text }) => text.length > 200 || !(ASKS_FOR_SCRIPTS.test(text) || LOADING.test(text)));
  const asksForScripts = outline.noscripts.some((element) => ASKS_FOR_SCRIPTS.test(textContent(element)));
  const wantsScripts = content.length < main.length || outline.scripts.some(isCode) || asksForScripts;
  const isShell =
    (outline.hasEmptyMount && lengthOf(content.filter(({ linked }) => linked < 0.5)) < SHELL_LENGTH) ||
    (asksForScripts && own.length === 0 && lengthOf(main) < NOTICE_LENGTH && !hasOffers);
  if (wantsScripts && (isShell || content.length === 0)) return "needs-browser";
  return content.length > 0 || hasOffers || outline.media > 0 || outline.anchors.length > 0 ? "ok" : "empty";
}
