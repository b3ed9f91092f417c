import type { Description, Product, Quantity, TraitKind } from "./description.ts";

/** Of two amounts in different units, as 12 oz and 340 g are. */
const CONVERSION_ERROR = 0.03;

export const isNumber = (token: string): boolean => token.charCodeAt(0) <= 57;

export const isComparable = (a: Omit<Product, "id">, b: Omit<Product, "id">): boolean =>
  a.currency === b.currency && a.period === b.period;

/** How two products' values of one kind stand to each other. They `differ` if each has one that the other lacks. */
export type Agreement = "absent" | "same" | "oneSided" | "differ";

function agreement<Value>(ours: Value[], theirs: Value[], isSame: (a: Value, b: Value) => boolean): Agreement {
  if (ours.length + theirs.length === 0) return "absent";
  const hasOwn = (some: Value[], others: Value[]) => some.some((a) => !others.some((b) => isSame(a, b)));
  const [onlyOurs, onlyTheirs] = [hasOwn(ours, theirs), hasOwn(theirs, ours)];
  return onlyOurs && onlyTheirs ? "differ" : onlyOurs || onlyTheirs ? "oneSided" : "same";
}

export function traitAgreement(a: Description, b: Description, kind: TraitKind): Agreement {
  const of = ({ traits }: Description) => traits.filter((trait) => trait.kind === kind);
  return agreement(of(a), of(b), Object.is);
}

function isSameQuantity(a: Quantity, b: Quantity): boolean {
  const isOneUnit = Math.abs(a.amount * b.written - b.amount * a.written) < 1e-6;
  // A 13.3-inch screen is sold as a 13-inch one, but a 49-inch one is never sold as 50.
  if (isOneUnit && Number.isInteger(a.written) === Number.isInteger(b.written)) return a.written === b.written;
  return Math.abs(a.amount - b.amount) <= CONVERSION_ERROR * Math.max(a.amount, b.amount);
}

/** One for each kind of quantity that either states. */
export function quantityAgreements(a: Description, b: Description): Agreement[] {
  const bases = new Set([...a.quantities, ...b.quantities].map(({ base }) => base));
  return [...bases].map((base) => {
    const of = ({ quantities }: Description) => quantities.filter((quantity) => quantity.base === base);
    return agreement(of(a), of(b), isSameQuantity);
  });
}

/** The places in `a.terms` of the numbers that `b` has nowhere. */
export const ownNumbers = (a: Description, b: Description): number[] =>
  a.terms.flatMap((term, at) => (isNumber(term) && !b.terms.includes(term) && !b.tokens.includes(term) ? at : []));

/** Whether one word has different numbers beside it: "Phone 14" and "Phone 15", or "4-port" and "8-port". */
function isRenumbered(a: Description, b: Description): boolean {
  const theirs = ownNumbers(b, a);
  return ownNumbers(a, b).some((i) =>
    theirs.some((j) => {
      const [one, other] = [a.terms[i], b.terms[j]];
      const isLikeInSize = one.length === other.length || Math.max(Number(one), Number(other)) < 200;
      return isLikeInSize && [-1, 1].some((side) => a.terms[i + side] && a.terms[i + side] === b.terms[j + side]);
    }),
  );
}

/** Whether the names state another size, colour, capacity or generation. */
export const areVariants = (a: Description, b: Description): boolean =>
  (["colour", "size", "wearer"] as const).some((kind) => traitAgreement(a, b, kind) === "differ") ||
  quantityAgreements(a, b).includes("differ") ||
  isRenumbered(a, b);

/** Our count and theirs, if they differ. A name without a count may leave it unsaid, so then the prices decide. */
export function differingPacks(a: Description, b: Description): [number, number] | undefined {
  const packs: [number, number] = [a.pack ?? 1, b.pack ?? 1];
  if (packs[0] === packs[1]) return undefined;
  if (a.pack && b.pack) return packs;
  const [ours, theirs] = [a.product, b.product];
  if (!ours.price || !theirs.price || !isComparable(ours, theirs) || (a.gtin && a.gtin === b.gtin)) return undefined;
  // Larger packs cost less for each unit, so a third of the way there is enough.
  return Math.log(theirs.price / ours.price) / Math.log(packs[1] / packs[0]) > 1 / 3 ? packs : undefined;
}
