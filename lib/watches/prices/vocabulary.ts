/* The words that stand around prices, in English, German, French, Spanish, Portuguese, Italian and Dutch. */

const choices = (list: string): string =>
  list
    .trim()
    .split(/\s*\n\s*/)
    .join("|");
/** Any of the choices, as whole words. `\b` would take an accented letter for the end of a word. */
const words = (list: string): string => `(?<!\\p{L})(?:${choices(list)})(?!\\p{L})`;
const pattern = (source: string, flags = ""): RegExp => new RegExp(source, `iu${flags}`);

const PER = `(?:/ ?|${words("per|a|an|each|every|for (?:1|one)|pro|je|im|par|la|por|al|ao|el|p\\.")} ?)`;
const period = (name: string, units: string, adverbs?: string): [string, RegExp] => [
  name,
  pattern(`${PER}(?:\\p{L}+ )?${words(units)}${adverbs ? `|${words(adverbs)}` : ""}`),
];

export const PERIODS = [
  period(
    "month",
    "months?|mo|mth|monat|mois|mes|mês|mese|maand|mnd|mån|månad",
    "monthly|pcm|p/m|monatlich|mtl|mensuel|mensual|mensal|mensile|maandelijks",
  ),
  period(
    "year",
    "years?|yr|annum|jahr|an|année|año|ano|anno|jaar|år",
    "yearly|annual(?:ly)?|jährlich|annuel|anual|annuale",
  ),
  period("night", "night|nacht|nuit|nuitée|noche|noite|notte|natt", "nightly"),
  period("week", "week|wk|woche|semaine|semana|settimana", "weekly"),
  period("day", "day|tag|jour|día|dia|giorno|dag"),
  period("hour", "hour|hr|stunde|std|heure|hora|ora|uur", "hourly"),
];

/** "$8 a month, billed annually" is a price for a month. */
export const BILLING = pattern(`${words("billed|paid|charged|bei|facturé|facturado|cobrado")} \\p{L}+`, "g");
/** After an amount, and before the next. */
export const BILLED_YEARLY = pattern(
  `^[^\\d]*${words("(?:billed|paid|charged) (?:annually|yearly)|annual billing|bei jährlicher|facturé annuellement|(?:facturado|cobrado) anualmente")}`,
);

/** All that may stand beside an amount without naming what it buys. */
export const FILLER = pattern(
  `${PER}(?:\\p{L}+ )?\\p{L}+|${words(`
    (?:regular|sale|unit|list|original|current|our|your|special|retail|final|new|old|member|market) price(?: was| is)?
    prices?|pricing|rates?|costs?|(?:normaler |verkaufs|sonder|grund|stück)?preis|prix(?: \\p{L}+)?|precio(?: \\p{L}+)?
    preço|prezzo|prijs|pris|från|(?:start(?:ing|s)? )?(?:from|at)|as low as|ab|(?:à|a) partir d[ea]|dès|desde|da|vanaf
    or|oder|ou|now|only|just|was|is|on sale|sale|each|ea|rrp|msrp|uvp|statt|jetzt|nur|monthly|yearly|annual(?:ly)?|nightly|weekly
    (?:in[ck]l?|ex[ck]?l?|including|excluding|plus|zzgl)\\.? (?:\\d+ ?% )?(?:of all )?(?:vat|tax(?:es)?|gst|mwst|btw|iva)
    vat|tax(?:es)?|included|ttc|ht|iva|one.time|sold out|in stock|out of stock|forever
    add to \\p{L}+|(?:buy|book|order|shop)(?: now)?$|view(?: \\p{L}+)?$|get started`)}`,
  "g",
);

/** Before an amount: it is a saving, a threshold, a fee or a sum, and not what something costs. */
export const NO_PRICE_BEFORE = pattern(
  `(?:${words(`
    save[sd]?|saving|savings|discount|extra|over|above|under|below|up to|than|spend|worth|value|earn|get|win|min|max
    (?:sub|grand )?total|balance|credit|deposit|fees?|tax|vat|revenue|salary|budget|funding|raised|valuation
    sparen?|sparst|über|unter|bis|summe|économisez|moins de|plus de|ahorras?|hasta|risparmi|bespaar`)}[^\\p{L}\\d]{0,4}|[+<>~≈]|(?:^| )\\+ |(?:^|\\()[-−]|${words(
    "shipping|delivery|postage|to ship|versand\\p{L}*|lieferung|livraison|envío|spedizione|verzend\\p{L}*|payments? of|instal+ments?|coupon|voucher",
  )}.{0,40})$`,
);
export const NO_PRICE_AFTER = pattern(
  `^(?:\\+(?! ?\\p{L})|[kmb]n?(?!\\p{L})| ?${words(`
    off|discount|credits?|cash ?back|back|value|savings?|bonus|deposit|(?:\\p{L}+ )?fees?|shipping|delivery|minimum|coupon|voucher
    or (?:more|less)|and (?:up|under|above)|million|billion|trillion|rabatt|gutschein|de (?:réduction|descuento)`)})`,
);
/** After an amount, on its line or the next: it is a boast. "Saved searches" is a plan's feature. */
export const STATISTIC = pattern(
  `^\\+? ?(?:(?:average|avg\\.?|in|total|annual|monthly|yearly) ){0,2}(?:saved|savings|raised|earned|donated|recovered|processed|gespart|économisés|ahorrados)(?:\\P{L}*$| ?/| ${words(
    "per|an?|each|every|on|in|by|for|with|so far|to date|since|last|this|annually|monthly|yearly|pro|par|al",
  )})`,
);
/** After an amount: it is the price of a measure, given beside the price of the pack. */
export const UNIT_PRICE = pattern(`^ ?${PER}(?:\\d+ ?)?${words("kg|g|l|ml|oz|fl|lb|litre|liter|count|ct|serving")}`);
/** Before the higher of two prices, which is then the one that no longer holds. */
export const REGULAR_PRICE = pattern(
  `${words("regular|original|normal\\p{L}*|habituel?|habitual|list")}[\\p{L} :]{0,16}$`,
);
export const FORMER_PRICE = pattern(
  `${words("was|rrp|msrp|uvp|statt|list price|compare at|originally|previously|instead of|au lieu de|antes")}[^\\p{L}\\d]{0,3}$`,
);

/** An amount after one of these is part of a sentence. */
export const RUNS_ON = pattern(
  `${words("for|of|to|the|a|an|and|or|with|by|in|on|about|around|approximately|nearly|are|were|be|pay|paid|à|de|für|von|environ")} ?$`,
);
/** "The Pro plan costs", which is a sentence, but a plain one. */
export const STATES_PRICE = pattern(
  `^(?:(?:the|our|an?) )?(.{2,50}?) (?:costs?|is|starts? (?:at|from)|kostet|coûte|cuesta|custa|costa|kost)(?: (?:now|only|just))* ?$`,
);

export const FREE = pattern("^(?:free(?: to \\p{L}+| forever)?|gratis|gratuit|kostenlos|grátis)$");

export const BUY_BUTTON = pattern(
  `${words(`
    add to (?:my |shopping )?(?:cart|bag|basket|trolley)|buy (?:it )?now|pre-?order|sold out|notify me|in den warenkorb
    ajouter au panier|(?:añadir|agregar) (?:al carrito|a la cesta)|adicionar ao carrinho|aggiungi al carrello|in winkelwagen`)}`,
);

/** Ways to buy one product, which look like a row of plans. */
export const PURCHASE_OPTION = pattern(words("one.time purchase|subscribe|single purchase|einmalkauf|achat unique"));

/** A button, but also the name of many a plan. Where it stands tells which. */
export const SELECT = /^\P{L}*select\P{L}*$/iu;

/** Badges, ratings and buttons, which share a card with its name. */
export const NO_NAME = pattern(
  `^(?:${words(`
    (?:most )?popular|best ?(?:value|seller)|recommended|new|sale|featured|quick \\p{L}+|compare|wishlist|save(?!r).*|rated.*
    (?:learn|read|see|view|show) \\p{L}+|choose.*|select(?:ed| .*)|sign up|subscribe|try .*|start .*|contact .*|skip to.*|refine by.*|quantity|qty|details
    .*\\d (?:customer )?(?:reviews?|ratings?|stars?)|(?:sku|item|model) ?[#:].*|free shipping.*|neu|nouveau|nuevo|nieuw`)})\\P{L}*$`,
);

/** Heads a row of other pages' products, which changes from visit to visit. */
export const SUGGESTIONS = pattern(
  words(`
    related|similar|recently viewed|(?:may|might) also|also (?:like|bought|viewed)|bought together|more like this
    recommended (?:for you|products)|ähnliche|aimerez|similaires|relacionados|correlati|gerelateerde`),
);

/** Where a number needs no currency to be a price. */
export const PRICE_LIST = pattern(
  words(`
    menus?|prices?|pricing|pricelist|rates|tariffs?|lunch|dinner|brunch|breakfast|drinks|starters|mains|desserts
    \\p{L}*karte|preise?|preisliste|carte|tarifs?|prix|carta|menú|precios?|tarifas?|preços?|prezz[oi]|listino|menukaart|prijzen|prijs
    meny|priser|prislista`),
);
