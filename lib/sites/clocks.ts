const UNIT = "(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|(?<!\\d\\d )year|mo|[smhdwy])s?";
const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|\.)?`;
const DATE = String.raw`(?:${WEEKDAY},? )?(?:\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}|(?:${DAY} ${MONTH}|${MONTH} ${DAY})(?:,? \d{4})?)`;
const TIME = String.raw`\d{1,2}:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: ?[ap]\.?m\b\.?)?`;
const MOMENT = `(?:${DATE}(?:(?:,? |T| at )${TIME})?|${TIME}(?:(?:,| on)? ${DATE})?|${WEEKDAY}\\b)`;
const NOW = `(?:updated|modified|generated|rendered|refreshed|checked|as of|today(?: is|'s date)?|(?:local|current|server) (?:time|date)(?: in [a-z ]{1,25}?)?|time is|time now|it is(?: now)?|it's|^now|^clock)`;

const CLOCKS = new RegExp(
  [
    String.raw`\b(?:(?:about|over|almost|less than) )?(?:(?:\d{1,4} ?|an? |one |a few )${UNIT},? (?:and )?){1,3}ago\b`,
    String.raw`\b(?:just now|moments ago|yesterday(?: at ${TIME})?)|(?<=(?:posted|updated|published|added) )today\b`,
    String.raw`\b(?:vor|il y a|hace|há) (?:\d{1,4}|eine[mr]|une?|una|uma?) (?:se[kcg]|min|stund|heure|hora|tag|jour|d[ií]a|woche|sema|monat|mois|mes|jahr|an|año)[a-z]{0,6}`,
    String.raw`\b(?=[\dadfjmnostw])(?<=${NOW}(?: on| at| is)?:? )${MOMENT}`,
    String.raw`\b(?:${DATE}(?:,? |T| at ))?\d{1,2}:\d\d:\d\d(?<!:[03]0:00)(?:\.\d{1,9})?(?: ?[ap]m\b)?`,
    String.raw`\b(?:\d{1,3} ?[dhm] ){1,3}\d{1,2} ?s\b`,
    String.raw`(?<=(?:©|\(c\)|copyright) ?)(?:\d{4} ?[-–] ?)?\d{4}\b`,
    String.raw`(?<=(?:generated|rendered|loaded) in )[\d.]{1,10}`,
    String.raw`\b(?<!with )\d[\d,.]{0,12}k? (?:views\b|(?:people|others|users|guests|visitors) (?:are )?(?:viewing|looking|online))`,
  ].join("|"),
  "gi",
);
const MAY_HOLD_CLOCK =
  /\d:\d|ago\b|just now|yesterday|today|updated|modified|generated|rendered|refreshed|checked|loaded|as of|date|©|\(c\)|copyright|\d ?s\b|view|looking|online|vor |il y a|hace |há /i;

/** What two blocks must share to be the same: their text, less spacing, styles of quotation mark, and clocks. */
export function comparable(text: string): string {
  const timeless = MAY_HOLD_CLOCK.test(text) ? text.replace(CLOCKS, "⏲") : text;
  return timeless
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<!\d) | (?!\d)/g, "");
}

const ANY_TIME = new RegExp(TIME, "gi");
const SCHEDULE =
  /open|clos|check|depart|arriv|leav|start|begin|end|from|until|daily|show|last|breakfast|lunch|dinner|serv/i;

/** Whether a lone time of day moved as a clock does. Opening hours and timetables say what they are, or keep to round times. */
export function isClockTick(before: string, after: string, label: string): boolean {
  const times = [before, after].flatMap((text) => text.match(ANY_TIME) ?? []);
  if (times.length !== 2 || before.replace(ANY_TIME, "") !== after.replace(ANY_TIME, "")) return false;
  return times.some((time) => !/:(?:00|15|30|45)/.test(time)) && !SCHEDULE.test(after.length > 11 ? after : label);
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
