const UNIT = "(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|(?<!\\d\\d )year|mo|[smhdwy])s?";
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|\.)?`;
const DATE = String.raw`(?:${WEEKDAY},? )?(?:\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}|(?:${DAY} ${MONTH}|${MONTH} ${DAY})(?:,? \d{4})?)`;
const TIME = String.raw`\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]\.?m\b\.?)?`;
const MOMENT = `(?:${DATE}(?:(?:,? |T| at )${TIME})?|${TIME}(?:(?:,| on)? ${DATE})?|${WEEKDAY}\\b)`;
const NOW = `(?:updated|modified|generated|rendered|refreshed|checked|as of|today(?: is|'s date)|(?:local|current|server) (?:time|date)(?: in [a-z ]{1,25}?)?|(?:^|the )time is|time now|it is(?: now)?|it's|^now|^clock)`;
const SPAN = String.raw`(?:(?:\d{1,4} ?|an? |one |a few )${UNIT}\.?,? (?:and )?){0,2}(?:\d{1,4} ?|an? |one |a few )${UNIT}`;
const UNIT_ABROAD = "(?:se[kcgt]|min|or[ae]|uur|tim|tun|god|saat|giorn|d[aeønz]|week|mes|maand|мин|час|д[ен]|нед|мес)";

const CLOCKS = new RegExp(
  [
    String.raw`\b(?:(?:about|over|almost|less than) )?${SPAN}\.? ago\b`,
    String.raw`\b(?=[\dao])(?<=(?:ends|expires) in:? )${SPAN}\b`,
    String.raw`\b(?:just now|moments ago|yesterday(?: at ${TIME})?)|(?<=(?:posted|updated|published|added) )(?:today|last (?:week|month|year))\b`,
    String.raw`\b(?:vor|il y a|hace|há) (?:\d{1,4}|eine[mr]|une?|una|uma?) (?:se[kcg]|min|stund|heure|hora|tag|jour|d[ií]a|woche|sema|monat|mois|mes|jahr|an|año)[a-z]{0,6}`,
    String.raw`\b(?:\d{1,4} |un[ a']{1,2}|een |e[nt]t? )${UNIT_ABROAD}\S{0,7} (?:fa\b|geleden|sedan|siden|sitten|temu|önce|atrás|назад)`,
    String.raw`\b\d{1,4} ?(?:秒|分[钟鐘]?|時間|小[时時]|日|天|週間?|周|[かヶ个個]月)前(?![まにのよか迄])`,
    String.raw`\b(?=[\dadfjmnostw])(?:(?<=${NOW}(?: on| at| is)?:? )${MOMENT}|(?<=today:? )${DATE})`,
    String.raw`\b(?:${DATE}(?:,? |T| at ))?\d{1,2}:\d\d:(?!00)\d\d(?:\.\d{1,9})?(?: ?[ap]m\b)?`,
    String.raw`\b(?:\d{1,3} ?[dhm] ){1,3}\d{1,2} ?s\b`,
    String.raw`(?<=(?:©|\(c\)|copyright) ?)(?:\d{4} ?[-–] ?)?\d{4}\b`,
    String.raw`(?<=(?:generated|rendered|loaded) in )[\d.]{1,10}`,
    String.raw`\b(?<!with )\d[\d,.]{0,12}k? (?:views\b|(?:people|others|users|guests|visitors) (?:are )?(?:viewing|looking|online))`,
  ].join("|"),
  "gi",
);
const MAY_HOLD_CLOCK =
  /\d:\d|ago\b|just now|yesterday|today|updated|modified|generated|rendered|refreshed|checked|loaded|as of|date|©|\(c\)|copyright|\d ?s\b|view|looking|online|vor |il y a|hace |há | last |(?:ends|expires) in| fa\b|geleden|s[ei]d[ae]n|sitten|temu|önce|atrás|назад|前/i;

/** What two blocks must share to be the same: their text, less spacing, cell borders, styles of quotation mark, and clocks. */
export function comparable(text: string): string {
  const timeless = MAY_HOLD_CLOCK.test(text) ? text.replace(CLOCKS, "⏲") : text;
  return timeless
    .replaceAll(" | ", " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<!\d) | (?!\d)/g, "");
}

const ANY_TIME = new RegExp(`(?:${DATE}(?:,? |T| at )(?=\\d{1,2}:\\d\\d:))?${TIME}`, "gi");
const SCHEDULE =
  /open|clos|check|depart|arriv|leav|start|begin|end|from|until|daily|show|last|breakfast|lunch|dinner|serv/i;
/** Seconds, or a word for the time of day in another language. */
const CLOCK_FACE =
  /:\d\d:\d\d|aktuelle (?:uhr)?zeit|ortszeit|heure (?:locale|actuelle)|h?ora (?:local|actual)|lokale tijd/i;

/** Whether a lone time of day moved as a clock does. Opening hours and timetables say what they are, or keep to round times. */
export function isClockTick(before: string, after: string, label: string): boolean {
  const times = [before, after].flatMap((text) => text.match(ANY_TIME) ?? []);
  const words = after.replace(ANY_TIME, "");
  if (times.length !== 2 || before.replace(ANY_TIME, "") !== words) return false;
  if (SCHEDULE.test(words || label)) return false;
  const round = words ? /:\d[05]/ : /:(?:00|15|30|45)/;
  return CLOCK_FACE.test(after) || times.some((time) => !round.test(time));
}

const ONLY_A_DATE = new RegExp(`^(?:${WEEKDAY},? )?(${DATE})(?:,? ${TIME})?$`, "i");
const DAY_MS = 86_400_000;

/** Whether a block is nothing but the date, in some time zone, on which it was fetched. */
export function showsToday(text: string, now: number): boolean {
  const date = text.length < 50 && ONLY_A_DATE.exec(text)?.[1];
  if (!date) return false;
  const noon = Date.parse(`${date.replace(/(?<=\d)(?:st|nd|rd|th)/, "")} 12:00 UTC`);
  return Math.abs(noon - now) < DAY_MS;
}
