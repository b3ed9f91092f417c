const grouped = (digits: string): string => digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));

/** A number as a person would write it: $1,078, $89.50, 12.5 kg, 40%. */
export function formatNumber(value: number, unit = ""): string {
  const size = Math.abs(value);
  const sign = value < 0 ? "-" : "";
  const isMoney = /^[A-Z]{0,3}\p{Sc}$/u.test(unit);
  const rounded = Number(size < 1 ? size.toPrecision(3) : size.toFixed(2));
  const digits = isMoney && rounded >= 0.1 && !Number.isInteger(rounded) ? rounded.toFixed(2) : String(rounded);
  if (isMoney) return `${sign}${unit}${grouped(digits)}`;
  // A bare number of four digits is often a year.
  if (!unit) return sign + (rounded < 10_000 ? digits : grouped(digits));
  return `${sign}${grouped(digits)}${unit === "%" ? "" : " "}${unit}`;
}
