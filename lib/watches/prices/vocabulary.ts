/* The words that stand around prices, model-written, in the commoner languages of shops. */

const choices = (list: string): string =>
  list
    .trim()
    .split(/\s*\n\s*/)
    .join("|");
/** Any of the choices, as whole words. `\b` would take an accented letter for the end of a word. */
const words = (list: string): string => `(?<!\\p{L})(?:${choices(list)})(?!\\p{L})`;
const pattern = (source: string, flags = ""): RegExp => new RegExp(source, `iu${flags}`);

const PER = `(?:/ ?|${words("per|a|an|each|every|for (?:1|one)|pro|je|im|par|la|por|al|ao|el|p\\.")} ?)`;
/** Each with its units, and then its adverbs. */
const PERIODS = Object.entries({
  month:
    "months?|mo|mth|monat|mois|mes|mês|mese|maand|mnd|mån|månad monthly|pcm|p/m|monatlich|mtl|mensuel|mensu?ale?|mensile|maandelijks",
  year: "years?|yr|annum|jahr|an|année|año|ano|anno|jaar|år yearly|annual(?:ly)?|jährlich|annuel|anual|annuale",
  night: "night|nacht|nuit|nuitée|noche|noite|notte|natt nightly",
  week: "week|wk|woche|semaine|semana|settimana weekly",
  day: "day|tag|jour|día|dia|giorno|dag täglich",
  hour: "hour|hr|stunde|std|heure|hora|ora|uur hourly",
}).map(
  ([name, list]) => [name, pattern(list.split(" ").map(words).join("|").replace(/^/, `${PER}(?:\\p{L}+ )?`))] as const,
);

/** "$8 a month, billed annually" is a price for a month. */
const BILLING = pattern(`${words("billed|paid|charged|bei|facturé|facturado|cobrado")} \\p{L}+`, "g");

export const YEARLY = /annual(?:ly)?|yearly|jährlich|annuellement|anualmente/i;

/** "Annual (per month)" is a price for a month too. */
export function periodIn(text: string): string | undefined {
  if (!/\p{L}/u.test(text)) return undefined;
  const said = text.replace(BILLING, "").replace(/annual \(/i, "");
  const found = PERIODS.map(([name, words]) => ({ name, at: said.search(words) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at)[0]?.name;
}

/** All that may stand beside an amount without naming what it buys. */
const FILLER = pattern(
  `${PER}(?:\\p{L}+ )?\\p{L}+|${words(`
    (?:regular|sale|unit|list|original|current|our|your|special|retail|final|new|old|member|market) price(?: was| is)?
    prices?|pricing|rates?|costs?|(?:normaler |verkaufs|sonder|grund|stück)?preis|prix(?: \\p{L}+)?|precio(?: \\p{L}+)?
    preço|prezzo|prijs|pris|cena|цена|售價|价格|価格|판매가|från|(?:start(?:ing|s)? )?(?:from|at)|as low as|ab|(?:à|a) partir d[ea]|dès|desde|da|vanaf
    or|oder|ou|now|only|just|was|is|on sale|sale|each|ea|rrp|msrp|uvp|statt|jetzt|nur|monthly|yearly|annual(?:ly)?|nightly|weekly
    (?:in[ck]l?|ex[ck]?l?|including|excluding|plus|zzgl)\\.? (?:\\d+ ?% )?(?:of all )?(?:vat|tax(?:es)?|gst|mwst|btw|iva)
    vat|tax(?:es)?|included|ttc|ht|iva|one.time|sold out|in stock|out of stock|forever
    add to \\p{L}+|(?:buy|book|order|shop)(?: now)?$|view(?: \\p{L}+)?$|get started`)}`,
  "g",
);

const WORD = /\p{L}{2}|\d ?\p{L}|\p{Lo}/u;

/** Whether it says anything but "from", "per month" or "incl. VAT". */
export const saysSomething = (text: string): boolean =>
  WORD.test(text) && (text.length > 50 || WORD.test(text.replace(BILLING, "").replace(FILLER, "")));

/** "Soup, from" is "Soup". */
export function withoutFinalFiller(text: string): string {
  const trimmed = (part: string) => part.replace(/^[^\p{L}\d("“]+|(?:[^\p{L}\d)"”%+]|\(\))+$/gu, "");
  let rest = trimmed(text);
  for (const { index, 0: filler } of [...rest.matchAll(FILLER)].reverse())
    if (index + filler.length >= rest.length && !/^(?:\/|an? |la |el |al |pro )/i.test(filler))
      rest = trimmed(rest.slice(0, index));
  return rest;
}

/** Kinds of word. None rules an amount in or out: the model weighs each by where it stands. */
const CUES = {
  former: `was|rrp|msrp|uvp|statt|list price|compare at|originally|previously|instead of|au lieu de|antes|prima|anziché
    prezzo consigliato|prix conseillé|adviesprijs|pvp|mrp|原價|原价|定價|정가`,
  regular: "regular|original|normal\\p{L}*|habituel?|habitual",
  current: "now|sale|our price|your price|special|only|jetzt|nur|ahora|maintenant|ora|nu",
  price: "prices?|preis|prix|precio|preço|prezzo|prijs|pris|cena|hinta|цена|costs?|kostet|售價|價格|价格|판매가",
  from: "from|starting at|starts at|as low as|ab|[àa] partir d[ea]|dès|desde|vanaf|från",
  saving: `save[sd]?|savings?|discount|off|credits?|cash ?back|coupon|voucher|bonus|worth|earn|win|get|sparen?|sparst
    sparen|rabatt|gutschein|économisez|réduction|ahorras?|descuento|desconto|risparmi|sconto|korting|bespaar|скидка`,
  limit:
    "over|above|under|below|up to|than|spend|min|max|minimum|or more|orders?|über|unter|bis|moins de|plus de|hasta|oltre",
  shipping: `shipping|delivery|postage|returns?|versand\\p{L}*|lieferung|livraison|envío|frete|portes|spedizione
    verzend\\p{L}*|bezorg\\p{L}*|dostawa|doprava|livrare|доставка|運費|送料|배송비`,
  instalment: `payments?|instal+ments?|spread|financ\\p{L}*|interest|apr|klarna|afterpay|affirm|clearpay|pay in|lease
    \\d+ ?x|raten?|monatsraten?|mensualités?|fois|cuotas?|parcelas?|juros|raty?`,
  sum: "(?:sub|grand )?total|balance|cart|basket|summe|warenkorb|panier|revenue|salary|budget|funding|raised|donated|average|million|billion",
  fee: "fees?|deposit|extra|additional|surcharge|supplement|warranty|protection|insurance|gift wrap\\p{L}*|pfand|garantie",
  condition: "used|refurbished|pre-owned|trade.in|members?|with code|subscribe|gebraucht|d.occasion|usato",
  net: "(?:ex[ck]?l?\\.?|excluding|plus|zzgl\\.?|ohne|bez|sin) (?:vat|tax|gst|mwst|btw|iva|dph)|ht|netto",
  measure: "kg|g|l|ml|oz|lb|litre|liter|count|serving|m²|sq",
  grammar: "for|of|to|the|an?|and|with|by|in|on|at|about|around|are|were|be|pay|paid|à|de|für|von",
  person: "we|you|i|it|they|wir|nous",
  action: `learn|read|see|view|show|choose|select|sign up|try|start|contact|compare|buy|book|add to|quantity|qty|details
    quick|wishlist|reviews?|ratings?|stars?|rated|sku|popular|best ?(?:value|seller)|recommended|new|featured|stock|sold out`,
};
/** Chinese and Japanese put no spaces around words. */
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}]";
const ANY_CUE = pattern(
  `(?<!${LETTER})(?:${Object.values(CUES)
    .map((list) => `(${choices(list)})`)
    .join("|")})(?!${LETTER})`,
  "g",
);
const CUE_NAMES = Object.keys(CUES);

/** The kinds of word in a text, and whether each opens or ends it. */
export const cuesIn = (text: string): { cue: string; isFirst: boolean; isLast: boolean }[] =>
  [...text.matchAll(ANY_CUE)].map((match) => ({
    cue: CUE_NAMES[match.findIndex((group, at) => at > 0 && group) - 1],
    isFirst: !/\p{L}/u.test(text.slice(0, match.index)),
    isLast: !/\p{L}/u.test(text.slice(match.index + match[0].length)),
  }));

export const FREE = pattern("^(?:free(?: to \\p{L}+| forever)?|gratis|gratuit|kostenlos|grátis)$");

export const BUY_BUTTON = pattern(
  `${words(`
    add to (?:my |shopping )?(?:cart|bag|basket|trolley)|buy (?:it )?now|pre-?order|sold out|notify me|in den warenkorb
    ajouter au panier|(?:añadir|agregar) (?:al carrito|a la cesta)|adicionar ao carrinho|aggiungi al carrello|in winkelwagen
    do koszyka|do košík[au]|adaug[aă] [iî]n co[sș]|в корзину|купить|comprar|lägg i varukorg(?:en)?|加入購物車|カートに入れる`)}`,
);

/** Heads a row of other pages' products, which changes from visit to visit. */
export const SUGGESTIONS = pattern(
  words(`
    related|similar|recently viewed|(?:may|might) also|also (?:like|bought|viewed)|bought together|more like this
    recommended (?:for you|products)|goes well|complete the look|others (?:also )?(?:bought|viewed)|kauften auch
    ähnliche|aimerez|similaires|relacionados|correlati|gerelateerde`),
);

/** Where a number needs no currency to be a price. */
export const PRICE_LIST = pattern(
  words(`
    menus?|prices?|pricing|pricelist|rates|tariffs?|lunch|dinner|brunch|breakfast|drinks|starters|mains|desserts
    \\p{L}*karte|preise?|preisliste|carte|tarifs?|prix|carta|menú|precios?|tarifas?|preços?|prezz[oi]|listino|menukaart|prijzen|prijs
    meny|priser|prislista`),
);
