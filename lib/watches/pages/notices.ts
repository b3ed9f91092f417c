/** How sites word one kind of notice. */
export interface Wording {
  /** Counts only as a title or a first heading, since ordinary text may say it too. */
  headline: RegExp;
  /** Counts anywhere on a page that says little else. */
  sentence: RegExp;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const THING =
  "(?:page|product|item|listing|article|post|content|offer|plan|event|room|property|job|url|link|file|resource)";
const CANNOT = "(?:can ?not|can't|couldn't|could not|unable to|didn't)";
const IS_GONE = `(?:(?:doesn't|does not|no longer) (?:seem to )?exists?|${CANNOT} be found|(?:was|is)(?:n't| not) found|(?:has been|was) (?:removed|deleted|discontinued|retired|taken down)|no longer (?:available|here|listed)|has expired)`;
const SORRY = String.raw`^(?:(?:oops|whoops|sorry|uh.oh|hmm)\W*)?`;

export const GONE: Wording = {
  headline: anyOf(
    String.raw`${SORRY}(?:http )?(?:error\W*)?(?:404|410)(?:\W*(?:error|page|gone))?\W*$`,
    String.raw`${SORRY}(?:(?:error|fehler|erreur) 404\b|404 ?[-–—:|!.] )`,
    String.raw`^(?:\w+\W+){0,4}not found\W*(?:404\W*)?$`,
    String.raw`${SORRY}(?:gone|(?:there(?:'s| is) )?nothing (?:was |to see )?(?:found|here)|(?:it )?looks like you(?:'re| are) lost)\W*$`,
    `${CANNOT} (?:seem to )?(?:find|locate) (?:that|this|it[.!]?$|what you|anything (?:at|here)|the ${THING}|a page)`,
    // "The room service charge has been removed" is news on a page that is still there.
    String.raw`\b${THING}(?: (?:you|that|which|at|is|was|has|could|["“'/])[^.!?]{0,45})? ${IS_GONE}(?!,? but\b)`,
    "^no longer available$|no such page|^page (?:removed|deleted)$",
    String.raw`\b(?:page|content) (?:is |has )?(?:gone|missing|no more|vanished|disappeared|wandered off|unavailable|not available|isn't (?:available|here))`,
    "nicht gefunden|existiert nicht|seite gibt es (?:leider )?nicht|introuvable|non trouvée|n'existe (?:pas|plus)",
    "no encontrad[ao]|página (?:ya )?no (?:existe|está disponible)|não encontrad[ao]|página não existe|non trovat[ao]",
    "pagina non esiste|niet gevonden|pagina bestaat niet|nie znaleziono|hittades inte|ikke fundet|ikke funnet|ei löy[dt]y",
    "nenalezena|sayfa bulunamad|не найдена|не знайдено|見つかりません|页面不存在|找不到|찾을 수 없습니다|الصفحة غير موجودة",
  ),
  sentence: anyOf(
    `(?:this|that|the(?: requested)?) (?:page|url)[^.!?]{0,50}${IS_GONE}`,
    `${THING} you(?:'re| are| were)? (?:looking for|requested|tried)[^.!?]{0,30}${IS_GONE}`,
    `we ${CANNOT} (?:seem to )?find (?:(?:that|this|the) page|what you|that[.!]?$)`,
    String.raw`^(?:404\W*)?page not found\W*$|^(?:error 404|404 error)\W*$`,
  ),
};

export const CHALLENGE: Wording = {
  headline: anyOf(
    String.raw`^(?:just a moment|one moment,? please|one more step|attention required|access denied|(?:403 )?forbidden)\W*$`,
    String.raw`^(?:security check(?:point)?|(?:ro)?bot (?:check|detected)|captcha|ddos-guard|(?:human|bot|security) verification)\W*$`,
    String.raw`^(?:too many requests|rate limit(?:ed| exceeded)|einen moment,? bitte|nur einen moment|un instant|un momento)\W*$`,
    "(?:verify|confirm|prove) (?:that )?you(?: are|'re) (?:a human|human|not a (?:ro)?bot)|are you a (?:robot|human)",
    "dass sie (?:ein mensch|kein roboter) sind|que vous (?:êtes (?:un )?humain|n'êtes pas un robot)|que (?:eres|es) (?:un ser )?humano",
  ),
  sentence: anyOf(
    "checking (?:your browser|if the site connection)|verifying (?:that )?you(?: are|'re) human|pardon our interruption",
    "unusual traffic from|you have been blocked|access to this page has been denied|the requested url was rejected",
    "enable javascript and cookies to continue|request unsuccessful|press (?:&|and) hold to confirm",
    "(?:complete|solve) the (?:security check|captcha|challenge) (?:below )?to (?:access|continue|proceed)",
    "sure you're not a (?:ro)?bot|performing security verification|(?:while we verify|verifying) your (?:browser|connection)",
  ),
};

export const CHALLENGE_SCRIPT =
  /captcha-delivery\.com|_Incapsula_Resource|\/challenge-platform\/h\/|awswaf\.com|px-captcha/;

export const OUTAGE: Wording = {
  headline: anyOf(
    String.raw`^(?:error\W*)?(?:50\d\W*)?(?:internal server error|bad gateway|gateway time-?out|(?:service )?temporarily unavailable|service unavailable)\W*$`,
    String.raw`^(?:maintenance (?:mode|in progress)|scheduled maintenance|application error|back (?:soon|shortly))\W*$`,
    String.raw`${SORRY}something went wrong\W*(?:please try again(?: later)?\W*)?$`,
    String.raw`^(?:wartungsarbeiten|wartungsmodus|site en maintenance|sitio en mantenimiento|sito in manutenzione|site em manutenção)\W*$`,
    "^(?:site |briefly |temporarily )?(?:under|(?:down|offline|unavailable) for) (?:scheduled )?maintenance",
    "^(?:we'll|we will) be (?:right back|back (?:soon|shortly))",
  ),
  sentence: anyOf(
    "(?:site|store|shop|we)(?: is| are|'re) (?:currently |temporarily )?(?:under|undergoing|performing|down for) (?:(?:scheduled|planned|routine|essential|some) )?maintenance",
    "site is (?:currently|temporarily) (?:unavailable|down|offline)",
    "service (?:is )?temporarily unavailable|(?:^|[.!,] )(?:please )?try again (?:later|shortly|in a few)",
    "versuchen sie es später|réessayer plus tard|inténtelo (?:de nuevo )?más tarde|riprova più tardi|probeer het later",
    "error establishing a database connection|critical error on (?:this|your) website",
  ),
};

/** The address of a site's own "not found" page. `/rooms/404` is a room. */
export const MISSING_PAGE_ADDRESS =
  /^https?:\/\/[^/]+(?:\/(?:[a-z]{2}|errors?))?\/(?:(?:error-?)?404|(?:404-|page-?)?not-?found)(?:\.\w+)?\/?(?:\?|$)/i;

/** The class that WordPress and Shopify give the body of that page. */
export const MISSING_PAGE_CLASS = /(?:^| )(?:error404|template-404)(?: |$)/;
