import { textContent } from "domutils";
import type { Block, Outline } from "./outline.ts";
import { type Condition, HEADING } from "./page.ts";
import { titleParts } from "./text.ts";

/** How sites word one kind of notice. */
interface Wording {
  /** Counts only as a title or a first heading, since ordinary text may say it too. */
  headline: RegExp;
  /** Counts anywhere on a page that says little else. */
  sentence: RegExp;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const THING = "(?:page|product|item|listing|article|post|content|offer|room|property|job|url|link|file|resource)";
const CANNOT = "(?:can ?not|can't|couldn't|could not|unable to|didn't)";
const IS_GONE = `(?:(?:doesn't|does not|no longer) exists?|${CANNOT} be found|(?:was|is)(?:n't| not) found|(?:has been|was) (?:removed|deleted|taken down)|no longer (?:available|here|listed)|has expired)`;

const GONE: Wording = {
  headline: anyOf(
    String.raw`^(?:oops\W*|sorry\W*|http )?(?:error\W*)?(?:404|410)(?:\W*(?:error|page|gone))?\W*$`,
    String.raw`^(?:\w+\W+){0,4}not found\W*(?:404\W*)?$|^(?:gone|nothing (?:was )?(?:found|here))\W*$`,
    `${CANNOT} (?:seem to )?(?:find|locate) (?:that|this|it[.!]?$|what you|the ${THING}|a page)`,
    `${THING}[^.!?]{0,50}${IS_GONE}|^no longer available$|no such page`,
    String.raw`\bpage (?:is |has )?(?:gone|missing|unavailable|not available|isn't (?:available|here))`,
    "nicht gefunden|existiert nicht|introuvable|non trouvée|n'existe (?:pas|plus)|no encontrad[ao]|página no existe",
    "não encontrad[ao]|non trovat[ao]|niet gevonden|nie znaleziono|hittades inte|не найдена|見つかりません|页面不存在|找不到",
  ),
  sentence: anyOf(
    `(?:this|that|the(?: requested)?) (?:page|url)[^.!?]{0,50}${IS_GONE}`,
    `${THING} you(?:'re| are| were)? (?:looking for|requested|tried)[^.!?]{0,30}${IS_GONE}`,
    `we ${CANNOT} (?:seem to )?find (?:(?:that|this|the) page|what you)`,
    String.raw`^(?:404\W*)?page not found\W*$|^(?:error 404|404 error)\W*$`,
  ),
};

const CHALLENGE: Wording = {
  headline: anyOf(
    String.raw`^(?:just a moment|one moment,? please|one more step|attention required|access denied|(?:403 )?forbidden)\W*$`,
    String.raw`^(?:security check(?:point)?|robot check|captcha|too many requests|ddos-guard|(?:human|bot) verification)\W*$`,
    "(?:verify|confirm|prove) (?:that )?you(?: are|'re) (?:a human|human|not a (?:ro)?bot)|are you a (?:robot|human)",
  ),
  sentence: anyOf(
    "checking (?:your browser|if the site connection)|verifying (?:that )?you(?: are|'re) human|pardon our interruption",
    "unusual traffic from|you have been blocked|access to this page has been denied|the requested url was rejected",
    "enable javascript and cookies to continue|request unsuccessful|press (?:&|and) hold to confirm",
    "complete the security check to access|sure you're not a (?:ro)?bot",
  ),
};
const CHALLENGE_SCRIPT = /captcha-delivery\.com|_Incapsula_Resource|\/challenge-platform\/h\/|awswaf\.com|px-captcha/;

const OUTAGE: Wording = {
  headline: anyOf(
    String.raw`^(?:error\W*)?(?:50\d\W*)?(?:internal server error|bad gateway|gateway time-?out|(?:service )?temporarily unavailable|service unavailable)\W*$`,
    String.raw`^(?:maintenance mode|(?:oops\W*)?something went wrong|application error|wartungsarbeiten|site en maintenance)\W*$`,
    "^(?:site |briefly |temporarily )?(?:under|(?:down|offline|unavailable) for) (?:scheduled )?maintenance",
    "^(?:we'll|we will) be (?:right back|back (?:soon|shortly))",
  ),
  sentence: anyOf(
    "(?:site|store|shop|we)(?: is| are|'re) (?:currently |temporarily )?(?:under|undergoing|performing|down for) (?:[a-z]+ )?maintenance",
    "site is (?:currently|temporarily) (?:unavailable|down|offline)",
    "error establishing a database connection|critical error on (?:this|your) website",
  ),
};

const ARTICLE_TITLE = /^(?:how|why|what|fix)\b/i;
const EXCLAMATION = /^(?:oops|whoops|sorry|uh.oh|hmm|error)\W*$/i;
const ASKS_FOR_SCRIPTS =
  /(?:enable|turn on|requires?|needs?|activate|without) (?:java)?script|javascript (?:is (?:req|dis|need)|must)/i;
const LOADING = /^(?:loading|please wait)\b.{0,20}$/i;

/** A notice has little else to say, which tells it from an article about such notices. */
const NOTICE_LENGTH = 600;
/** Shops fill their "not found" pages with suggestions. */
const PADDED_NOTICE_LENGTH = 3_000;
const SHORT_HEADLINE = 45;
const SHELL_LENGTH = 150;

const lengthOf = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);
const straight = (text: string): string => text.replaceAll("’", "'");

function noticeIn(outline: Outline, main: Block[]): Condition | undefined {
  const length = lengthOf(main);
  if (length >= PADDED_NOTICE_LENGTH) return undefined;
  const h1 = outline.regions.find(({ element }) => element.name === "h1");
  const lead = main.find(({ text }) => !EXCLAMATION.test(text));
  const heading = h1 ? outline.blocks[h1.start] : main.find(({ role }) => role & HEADING);
  const headlines = [...titleParts(outline.title), heading?.text ?? "", lead?.text ?? ""]
    .filter(
      (text) => text.length < NOTICE_LENGTH && !ARTICLE_TITLE.test(text) && !ARTICLE_TITLE.test(heading?.text ?? ""),
    )
    .map(straight);
  if (length >= NOTICE_LENGTH) {
    return headlines.some((text) => text.length < SHORT_HEADLINE && GONE.headline.test(text)) ? "gone" : undefined;
  }

  const says = ({ headline, sentence }: Wording) =>
    headlines.some((text) => headline.test(text)) || main.some(({ text }) => sentence.test(straight(text)));
  const loadsChallenge = outline.scripts.some(({ attribs }) => CHALLENGE_SCRIPT.test(attribs.src ?? ""));
  if (says(CHALLENGE) || (loadsChallenge && length < SHELL_LENGTH)) return "challenge";
  if (says(GONE)) return "gone";
  return says(OUTAGE) ? "outage" : undefined;
}

export function conditionOf(outline: Outline, main: Block[], hasOffers: boolean): Condition {
  const notice = noticeIn(outline, main);
  if (notice && !hasOffers) return notice;

  const content = main.filter(({ text }) => text.length > 200 || !(ASKS_FOR_SCRIPTS.test(text) || LOADING.test(text)));
  const wantsScripts =
    content.length < main.length ||
    outline.scripts.some(({ attribs }) => !/json/i.test(attribs.type ?? "")) ||
    outline.noscripts.some((element) => ASKS_FOR_SCRIPTS.test(textContent(element)));
  const isShell = outline.hasEmptyMount && lengthOf(content.filter(({ linked }) => linked < 0.5)) < SHELL_LENGTH;
  if (wantsScripts && (isShell || content.length === 0)) return "needs-browser";
  return content.length > 0 || hasOffers || outline.media > 0 || outline.anchors.length > 0 ? "ok" : "empty";
}
