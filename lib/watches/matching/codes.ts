/** Prefixes that GS1 leaves to each shop's own use, so that the same digits mean something else next door. */
const SHOPS_OWN = /^0(?:02|04|2)|^0{6}[02]/;

/** A barcode as 14 digits, if its length and check digit are right and it is valid outside one shop. */
export function validGtin(written = ""): string | undefined {
  const digits = written.replace(/[\s'-]/g, "");
  // A spreadsheet drops the leading zero of a 12-digit code.
  if (!/^(?:\d{8}|\d{11,14})$/.test(digits)) return undefined;
  const gtin = digits.padStart(14, "0");
  const sum = [...gtin].reduce((total, digit, at) => total + Number(digit) * (at % 2 === 0 ? 3 : 1), 0);
  return sum % 10 === 0 && !SHOPS_OWN.test(gtin) ? gtin : undefined;
}

/** FNV-1a. Passing one text's hash as `start` gives the hash of the two texts joined. */
export function hashOf(text: string, start = 0x811c9dc5 | 0): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
