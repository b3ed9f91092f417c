import type { Block, Outline } from "./outline.ts";
import { type Condition, HEADING } from "./page.ts";
import { titleParts } from "./text.ts";

const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

const THING = "(?:page|product|item|listing|article|post|content|offer|room|property|job|url|link|file|resource)";

const GONE = anyOf(
  String.raw`^(?:oops\W*|sorry\W*|http )?(?:error\W*)?(?:404|410)(?:\W*(?:error|page|gone))?\W*$`,
  String.raw`^(?:\w+\W+){0,4}not found\W*(?:404\W*)?$|^(?:gone|nothing (?:was )?(?:found|here))\W*$|\berror 404\W*$`,
  String.raw`(?:can ?not|can't|couldn't|could not|unable to|didn't) (?:seem to )?(?:find|locate) (?:that|this|it\b|what you(?:'re| are| were)|the ${THING}|a page)`,
  `${THING}[^.!?]{0,50}(?:(?:doesn't|does not|no longer) exists?|(?:can ?not|can't|couldn't|could not) be found|(?:was|is)(?:n't| not) found)`,
  `${THING}[^.!?]{0,50}(?:(?:has been|was) (?:removed|deleted|taken down)|no longer (?:available|here|listed)|has expired)`,
  String.raw`\bpage (?:is |has )?(?:gone|missing|unavailable|not available|isn't (?:available|here))|no such page`,
  "nicht gefunden|existiert nicht|introuvable|page non trouvée|n'existe (?:pas|plus)|no encontrad[ao]|página no existe",
  "não encontrad[ao]|non trovat[ao]|niet gevonden|nie znaleziono|hittades inte|не найдена|見つかりません|页面不存在|找不到",
);

const CHALLENGE = anyOf(
  String.raw`^(?:just a moment|one moment,? please|one more step|attention required|access denied|(?:403 )?forbidden|security check|robot check|captcha|too many requests|ddos-guard)\W*$`,
  "checking (?:your browser|if the site connection)|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a human|human|not a (?:ro)?bot)",
  "are you a (?:robot|human)|pardon our interruption|unusual traffic|you have been blocked|access to this page has been denied",
  "enable javascript and cookies to continue|request unsuccessful|complete the (?:security check|captcha)|press (?:&|and) hold to confirm",
  "human verification|bot verification|security checkpoint|the requested url was rejected|sure you're not a (?:ro)?bot",
);
const CHALLENGE_SCRIPT = /captcha-delivery\.com|_Incapsula_Resource|\/challenge-platform\/h\/|awswaf\.com|px-captcha/;

const OUTAGE = anyOf(
  String.raw`^(?:error\W*)?(?:50\d\W*)?(?:internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|maintenance mode|(?:oops\W*)?something went wrong|application error|temporarily unavailable)\W*$`,
  "(?:down|offline|unavailable) for (?:scheduled )?maintenance|(?:site|store|shop|we)(?: is| are|'re) (?:currently )?(?:under(?:going)?|performing) (?:\\w+ )?maintenance",
  String.raw`^(?:site )?under maintenance\W*$|(?:we'll|we will) be (?:right back|back (?:soon|shortly))|(?:site|store|shop) is (?:currently|temporarily) (?:unavailable|down|offline)`,
  "error establishing a database connection|critical error on (?:this|your) website|^wartungsarbeiten$|^site en maintenance",
);

const ASKS_FOR_SCRIPTS =
  /(?:enable|turn on|requires?|needs?|activate|without) (?:\w+ )?(?:java)?script|javascript (?:is|must)/i;
const LOADING = /^(?:loading|please wait)\b.{0,20}$/i;

/** A notice has little else to say, which tells it from an article about such notices. */
const NOTICE_LENGTH = 600;
const HEADLINE_LENGTH = 120;

const lengthOf = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);

export function conditionOf(outline: Outline, main: Block[], hasOffers: boolean): Condition {
  const mainLength = lengthOf(main);
  const isBrief = mainLength < NOTICE_LENGTH;
  const topHeading = outline.regions.find(({ element }) => element.name === "h1");
  const headlines = [
    ...titleParts(outline.title),
    topHeading && outline.blocks[topHeading.start].text,
    isBrief && main.find(({ role }) => role & HEADING)?.text,
    // Below a heading of its own, "no longer available" is news about the page's subject and no notice.
    isBrief &&
      (main[0]?.role & HEADING && !/^(?:oops|sorry|uh|whoops|error|hmm)/i.test(main[0].text)
        ? ""
        : main
            .slice(0, 2)
            .map(({ text }) => text)
            .join(". ")),
  ].flatMap((text) => (text ? [text.slice(0, 2 * HEADLINE_LENGTH).replaceAll("’", "'")] : []));
  const says = (pattern: RegExp) => headlines.some((text) => pattern.test(text));

  if (isBrief && !hasOffers) {
    if (
      says(CHALLENGE) ||
      (mainLength < 200 && outline.scripts.some(({ attribs }) => CHALLENGE_SCRIPT.test(attribs.src ?? "")))
    )
      return "challenge";
    if (says(OUTAGE)) return "outage";
  }
  // Shops fill their "not found" pages with suggestions, so there only a headline that is nothing but the notice counts.
  if (
    isBrief
      ? says(GONE) && !hasOffers
      : headlines.some((text) => text.length < 45 && GONE.test(text) && !/\b(?:how|fix|why|what is)\b/i.test(text)) &&
        mainLength < 5 * NOTICE_LENGTH
  )
    return "gone";

  const content = main.filter(
    ({ text }) => !(text.length < 200 && (ASKS_FOR_SCRIPTS.test(text) || LOADING.test(text))),
  );
  const runsScripts = outline.scripts.some(({ attribs }) => !/json/i.test(attribs.type ?? ""));
  if (content.length > 0) return "ok";
  if (runsScripts || main.length > 0 || ASKS_FOR_SCRIPTS.test(outline.noscript)) return "needs-browser";
  return hasOffers || outline.hasMedia || outline.anchors.length > 0 ? "ok" : "empty";
}
