import { fromSerialDay } from "./dates.ts";

/** Turns a number as a workbook stores it into text that keeps what its format means, and all of its precision. */
export type NumberFormat = (stored: string) => string;

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_DAY = 2_950_000;

/** Excel keeps 15 digits: more are noise from binary fractions, unless a program wrote a long id. */
const tidy = (value: number) => String(Number(value.toPrecision(15)));
const general: NumberFormat = (stored) => (/^-?\d+$/.test(stored) ? stored : tidy(Number(stored)));

function builtInCode(id: number): string {
  if (id === 9 || id === 10) return "0%";
  const isDate = (id >= 14 && id <= 17) || id === 22 || (id >= 27 && id <= 31) || (id >= 50 && id <= 58);
  return isDate ? "yyyy-mm-dd" : "";
}

export function numberFormat(id: number, custom: string | undefined, from1904: boolean): NumberFormat {
  const [code] = (custom ?? builtInCode(id)).split(";");
  const bare = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  if (/[dy]/i.test(bare)) {
    return (stored) => {
      const serial = Number(stored) + (from1904 ? DAYS_FROM_1900_TO_1904 : 0);
      if (!(serial >= 0 && serial < LAST_DAY)) return stored;
      return fromSerialDay(serial).toISOString().slice(0, 19).replace("T00:00:00", "");
    };
  }
  if (bare.includes("%")) return (stored) => `${tidy(Number(stored) * 100)}%`;
  if (/^0{2,}$/.test(bare))
    return (stored) => (/^\d+$/.test(stored) ? stored.padStart(bare.length, "0") : general(stored));
  // [$€-407] is a currency and a locale, and [$-407] only a locale.
  const shown = code.replace(/\[\$([^\]-]*)[^\]]*\]/g, "$1").replace(/\[[^\]]*\]|_./g, "");
  const currency = /\p{Sc}/u.exec(shown);
  if (!currency) return general;
  const leads = currency.index < shown.search(/[0#]/);
  return (stored) => (leads ? `${currency[0]}${general(stored)}` : `${general(stored)} ${currency[0]}`);
}
