import { parseNumber, tidy } from "../../../core/numbers.ts";
import { fromSerialDay } from "../cells/dates.ts";

/** Turns a number as a workbook stores it into text that keeps what its format means, and all of its precision. */
export type NumberFormat = (stored: string) => string;

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_DAY = 2_950_000;

/** Excel keeps 15 digits: more are noise from binary fractions, unless a program wrote a long id. Sheets adds ".0". */
const general: NumberFormat = (stored) => /^(-?\d+)(?:\.0)?$/.exec(stored)?.[1] ?? String(tidy(Number(stored)));

/** A format of zeros and fixed text, such as `00000` or `"SKU-"000`, spells an id. */
function masked(code: string): NumberFormat {
  const pieces = Array.from(code.matchAll(/"([^"]*)"|\\?(.)/g), ([all, text, one]) =>
    all === "0" ? null : (text ?? one),
  );
  const width = pieces.filter((piece) => piece === null).length;
  return (stored) => {
    const number = general(stored);
    if (!/^\d+$/.test(number)) return number;
    const digits = [...number.padStart(width, "0")];
    return pieces.map((piece) => piece ?? digits.splice(0, Math.max(1, digits.length - width + 1)).join("")).join("");
  };
}

function clockTime(stored: string): string {
  const seconds = Math.round(Number(stored) * 86_400);
  const [minute, second] = [(seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, "0"));
  return `${Math.floor(seconds / 3600)}:${minute}:${second}`;
}

function builtInCode(id: number): string {
  if (id === 9 || id === 10) return "0%";
  if ((id >= 18 && id <= 21) || id === 45 || id === 46) return "h:mm:ss";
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
  if (/h|:[ms]/i.test(bare)) return clockTime;
  if (/^[0 ()-]*00[0 ()-]*$/.test(bare) && !/[[_*]/.test(code)) return masked(code);
  // [$€-407] is a currency and a locale, and [$-407] only a locale.
  const shown = code.replace(/\[\$([^\]-]*)[^\]]*\]/g, "$1").replace(/\[[^\]]*\]|[_*].|["\\]/g, "");
  const [, before = "", digits = "", after = ""] = /^([^#0]*)([#0](?:[#0,. ]*[#0,])?)([^#0]*)$/.exec(shown) ?? [];
  // A comma after the digits shows thousands, so the "k" beside it is no part of the stored number.
  const unit = digits.endsWith(",") ? "" : after.trim();
  const written = (number: string) => `${before.trim()}${number} ${unit}`.trim();
  const one = parseNumber(written("1"));
  return one?.unit && one.value === 1 ? (stored) => written(general(stored)) : general;
}
