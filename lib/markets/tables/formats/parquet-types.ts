import type { SchemaElement } from "hyparquet";

/** Turns a value as it is stored into the text of a cell. */
type Convert = (stored: never) => string;

const PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

function decimalText(stored: number | bigint | Uint8Array, scale: number): string {
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`))
      : BigInt(stored);
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, "0");
  const [whole, fraction] = [
    digits.slice(0, digits.length - scale),
    digits.slice(digits.length - scale).replace(/0+$/, ""),
  ];
  return `${unscaled < 0 ? "-" : ""}${whole}${fraction && "."}${fraction}`;
}

/** Months, days and milliseconds, as one amount with its unit. */
function intervalText(stored: Uint8Array): string {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => Buffer.from(stored).readUInt32LE(at));
  if (milliseconds > 0) return `${(30 * months + days) * 1440 + milliseconds / 60_000} min`;
  return days > 0 || months === 0 ? `${30 * months + days} days` : `${months} months`;
}

/**
 * For the types that hyparquet rounds, refuses or leaves as a bare count: how to read the stored value. Undefined for
 * any other.
 */
export function converterFor({
  type,
  converted_type: old,
  logical_type: logical,
  scale = 0,
}: SchemaElement): Convert | undefined {
  if (old === "DECIMAL" && type !== "BYTE_ARRAY") return (stored: bigint) => decimalText(stored, scale);
  if (old === "INTERVAL") return intervalText;
  const unit = logical?.type === "TIME" ? logical.unit : old?.startsWith("TIME_") && (old.slice(5) as "MILLIS");
  if (!unit) return undefined;
  return (stored: bigint) => new Date((1000 * Number(stored)) / PER_SECOND[unit]).toISOString().slice(11, 19);
}
