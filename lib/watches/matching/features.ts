import { distance } from "fastest-levenshtein";
import type { CandidateIndex } from "./candidates.ts";
import type { Description } from "./description.ts";
import { isComparable, isNumber, ownNumbers, quantityAgreements, traitAgreement } from "./differences.ts";

/** What a model is told of a pair, by name. Most lie between 0 and 1. */
export type Features = Record<string, number>;

const FAINT_COSINE = 0.15;

/** Whether some tokens in a row spell a text. */
function spells({ tokens, joined }: Description, text: string): boolean {
  if (!joined.includes(text)) return false;
  return tokens.some((_, start) => {
    let length = 0;
    for (let at = start; at < tokens.length && text.startsWith(tokens[at], length); at++) length += tokens[at].length;
    return length === text.length;
  });
}

/** Also as a plural, an abbreviation or part of a compound. */
function hasWord(other: Description, word: string): boolean {
  if (other.terms.includes(word) || (word.length > 3 ? other.joined.includes(word) : spells(other, word))) return true;
  return word.length > 3 && other.terms.some((term) => term.length > 2 && word.startsWith(term));
}

/** How much of one name the other has, and what it lacks. */
function coverage(a: Description, b: Description, index: CandidateIndex) {
  let [all, found, shared, missing, rarest] = [0, 0, 0, 0, 0];
  for (const term of a.terms) {
    const rarity = index.rarity(term);
    all += rarity;
    if (isNumber(term) ? b.tokens.includes(term) || b.terms.includes(term) : hasWord(b, term)) {
      found += rarity;
      if (term.length > 2) shared++;
    } else if (!isNumber(term) && term.length > 2) {
      missing++;
      rarest = Math.max(rarest, rarity);
    }
  }
  return { share: all > 0 ? found / all : 0, shared, missing, rarest };
}

/** The evidence of model numbers. One that many products have is a series or a standard, and says less. */
function codeFeatures(a: Description, b: Description, index: CandidateIndex): Features {
  const isIn = (other: Description) => (code: string) =>
    other.codes.includes(code) ||
    other.sku === code ||
    (spells(other, code) && !other.codes.some((longer) => longer.includes(code)));
  const lengthOf = (code: string) => (/\D/.test(code) ? code.length / 6 : (code.length - 3) / 3);
  const strength = (code: string) => Math.min(1, lengthOf(code)) / index.uses(code);
  const shared = [...a.codes.filter(isIn(b)), ...b.codes.filter(isIn(a))];
  const [ours, theirs] = [a, b].map(({ codes }) => codes.filter((code) => !shared.includes(code)));
  let [extended, near] = [0, 0];
  for (const one of ours) {
    for (const other of theirs) {
      const [short, long] = one.length < other.length ? [one, other] : [other, one];
      if (long.includes(short)) extended = Math.max(extended, strength(short));
      else if (distance(one, other) <= long.length / 3) near = 1;
    }
  }
  const hasNone = shared.length === 0 && extended === 0;
  return {
    codeShared: Math.max(0, ...shared.map(strength)),
    codeExtended: extended,
    codeNear: near,
    codesDiffer: Number(hasNone && ours.length > 0 && theirs.length > 0),
    codeOneSided: Number(hasNone && ours.length > 0 !== theirs.length > 0),
    partNumbersDiffer: Number(hasNone && a.mpn !== "" && b.mpn !== ""),
    sameSku: Number(a.sku.length >= 5 && a.sku === b.sku),
  };
}

/** Whether either's brand is the other's, or stands in its name. */
export const shareBrand = (a: Description, b: Description): boolean =>
  (a.brand !== "" && spells(b, a.brand)) || (b.brand !== "" && spells(a, b.brand));

function priceFeatures({ product: a }: Description, { product: b }: Description, packs = [1, 1]): Features {
  if (!a.price || !b.price || !isComparable(a, b)) return { priceUnknown: 1, priceGap: 0, priceFar: 0 };
  const gap = Math.abs(Math.log(a.price / packs[0] / (b.price / packs[1])));
  return { priceUnknown: 0, priceGap: Math.min(gap, 0.7), priceFar: Math.min(1, Math.max(0, gap - 0.7)) };
}

/** Whether a model number all but settles it. */
export const shareCode = ({ codeShared }: Features): boolean => codeShared > 0.6;

/**
 * Whether the names part on a word that may make another product: an edition, an accessory, a brand, or a lone word
 * against another. No weight can tell "mug" and "cup" from "mug" and "bowl", so a user is asked.
 */
export const partOnAWord = ({ otherEdition, accessory, otherBrand, wordSwapped, codeExtended }: Features): boolean =>
  codeExtended <= 0.6 && (otherEdition + accessory + otherBrand > 0 || wordSwapped >= 0.5);

/** Each is the same with the two products swapped. */
export function pairFeatures(
  a: Description,
  b: Description,
  { cosine, packs, index }: { cosine: number; packs?: [number, number]; index: CandidateIndex },
): Features {
  const [ours, theirs] = [coverage(a, b, index), coverage(b, a, index)];
  const numbers = [ownNumbers(a, b).length > 0, ownNumbers(b, a).length > 0];
  const quantities = quantityAgreements(a, b);
  const [colour, size, edition] = (["colour", "size", "edition"] as const).map((kind) => traitAgreement(a, b, kind));
  const isUnlike = (agreement: string) => Number(agreement === "oneSided" || agreement === "differ");
  const startsAlike = hasWord(b, a.tokens[0] ?? "") || hasWord(a, b.tokens[0] ?? "");
  const hasBrand = shareBrand(a, b);
  const codes = codeFeatures(a, b, index);
  // Without a model number in common, the words must carry all the weight.
  const uncoded = 1 - Math.max(codes.codeShared, codes.codeExtended);
  const isSwapped = ours.missing > 0 && theirs.missing > 0;
  const features = {
    bias: 1,
    cosine,
    rootCosine: Math.sqrt(cosine),
    leastCovered: Math.min(ours.share, theirs.share),
    mostCovered: Math.max(ours.share, theirs.share),
    // That word is the brand, as a rule.
    oneWordInCommon: Number(cosine < FAINT_COSINE && Math.min(ours.shared, theirs.shared) <= 1),
    sameTerms: Number(ours.share === 1 && theirs.share === 1),
    rareWordOnBoth: Math.min(ours.rarest, theirs.rarest),
    rareWordOnOne: Math.max(ours.rarest, theirs.rarest),
    wordSwapped: isSwapped ? uncoded / (ours.missing + theirs.missing - 1) : 0,
    uncodedCover: uncoded * Math.max(ours.share, theirs.share) ** 3,
    ownNumberOnBoth: Number(numbers[0] && numbers[1]),
    ownNumberOnOne: Number(numbers[0] !== numbers[1]),
    sameQuantity: Number(quantities.includes("same")),
    quantityOneSided: Number(quantities.includes("oneSided")),
    sameColourOrSize: Number(colour === "same" || size === "same"),
    colourOneSided: Number(colour === "oneSided"),
    sizeOneSided: Number(size === "oneSided"),
    otherEdition: isUnlike(edition),
    accessory: isUnlike(traitAgreement(a, b, "accessory")),
    packOneSided: Number(!packs && (a.pack ?? 1) !== (b.pack ?? 1)),
    otherBrand: Number(!hasBrand && (a.brand && b.brand ? true : !startsAlike)),
  };
  return Object.assign(features, codes, priceFeatures(a, b, packs));
}
