import type { Page } from "./page.ts";
import { comparable, groupBy } from "./text.ts";

/* Tells text that moved because time passed from text that somebody edited, by when each copy was fetched. */

const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];
const [MONTH, YEAR] = [30 * DAY, 365 * DAY];

const WEEKDAY = "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?";
const TODAY = String.raw`(?:today(?: is)?|heute|hoy|hoje|oggi|vandaag|aujourd'hui)\W{1,3}`;
const ORDINAL = String.raw`(?:st|nd|rd|th|er|\.)?`;
const MONTH_NAME = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DATE = String.raw`(?:${WEEKDAY},? )?(?:\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}|(?:\d{1,2}${ORDINAL} ${MONTH_NAME}|${MONTH_NAME} \d{1,2}${ORDINAL})(?:,? \d{4})?)`;
const TIME = String.raw`(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d{1,9})?)?(?: ?([ap])\.?m\b\.?)?`;
const UNIT = "(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|mo|[smhdwy])s?";
const AMOUNT = String.raw`(?:\d{1,4} ?|an? |one |a few )`;
const SPAN = String.raw`(?:${AMOUNT}${UNIT}\.?,? (?:and )?){0,3}${AMOUNT}${UNIT}\b`;
const UNIT_ABROAD = "(?:se[kcgt]|min|or[ae]|uur|tim|tun|god|saat|giorn|d[aeønz]|week|mes|maand|мин|час|д[ен]|нед|мес)";

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "gi");

const AGES = anyOf(
  String.raw`\b(?:(?:about|over|almost|less than) )?${SPAN}\.? ago\b`,
  String.raw`\b(?:vor|il y a|hace|há) (?:\d{1,4}|eine[mr]|une?|una|uma?) (?:se[kcg]|min|stund|heure|hora|tag|jour|d[ií]a|woche|sema|monat|mois|mes|jahr|an|año)[a-z]{0,6}`,
  String.raw`\b(?:\d{1,4} |un[ a']{1,2}|een |e[nt]t? )${UNIT_ABROAD}\S{0,7} (?:fa\b|geleden|sedan|siden|sitten|temu|önce|atrás|назад)`,
);
/** An age, a timestamp and a copyright year are readings of the clock by their very meaning, however stale the page. */
const READINGS = anyOf(
  AGES.source,
  String.raw`\b(?:just now|moments ago|yesterday)\b|(?<=(?:posted|updated|published|added) )(?:today|last (?:week|month|year))\b`,
  String.raw`\b\d{1,4} ?(?:秒|分[钟鐘]?|時間|小[时時]|日|天|週間?|周|[かヶ个個]月)前(?![まにのよか迄])`,
  String.raw`(?:^|[.|·] )(?:(?:this )?(?:page )?(?:last )?(?:updated|modified|generated)|(?:today|it|the time) is|(?:local|current|server) time)(?: on| at| is)?:? (?:${DATE}(?:(?:,? |T| at )${TIME})?|${TIME}|${WEEKDAY}\b)(?![\d:]|[a-y]| (?!by\b|at\b|utc\b|[a-z]{1,3}t\b)[a-z]{3})`,
  String.raw`(?:©|\(c\)|copyright) ?(?:\d{4} ?[-–] ?)?20[1-9]\d\b`,
);
const LONG_AGES = anyOf(String.raw`\b${AMOUNT}(?:month|year)s?(?= ago)`);
const COUNTDOWNS = anyOf(
  String.raw`\b(?=[\dao])(?<=(?:ends|expires|closes|starts|begins|opens) in:? )${SPAN}`,
  String.raw`\b${SPAN}(?= (?:left|remaining|to go|until))`,
  String.raw`\b(?:\d{1,4} ?${UNIT},? ){2,3}\d{1,2} ?${UNIT}\b`,
);
const TIMES = anyOf(TIME);
const DATES = anyOf(String.raw`\b${DATE}`);

export const withoutReadings = (text: string): string => text.replace(READINGS, "⏲");
export const withoutDates = (text: string): string => text.replace(DATES, "⏲");

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, mo: MONTH, y: YEAR };

/** How long "2 days, 3 hours" is, and its smallest unit. */
function durationOf(span: string): { length: number; unit: number } {
  const duration = { length: 0, unit: YEAR };
  for (const [, count, name] of span.toLowerCase().matchAll(/(?:(\d+) ?|\b)(mo|[smhdwy])/g)) {
    duration.length += Number(count ?? 1) * UNITS[name];
    duration.unit = Math.min(duration.unit, UNITS[name]);
  }
  return duration;
}

const UNITS_ABROAD: [RegExp, number][] = [
  [/ se[kcg]/i, SECOND],
  [/ (?:min|мин)/i, MINUTE],
  [/ (?:h[eo]|stund|or[ae]|uur|tim|tun|god|saat|час)/i, HOUR],
  [/ (?:w|sema|sett|нед)/i, 7 * DAY],
  [/ (?:m[oea]|мес)/i, MONTH],
  [/ (?:jahr|an|añ)/i, YEAR],
];

function ageOf(age: string): { length: number; unit: number } {
  if (/ago$/i.test(age)) return durationOf(age.replace(/^(?:about|over|almost|less than) /i, ""));
  const unit = UNITS_ABROAD.find(([words]) => words.test(age))?.[1] ?? DAY;
  return { length: Number(/\d+/.exec(age)?.[0] ?? 1) * unit, unit };
}

/** Whether four words or more, other than names, share its sentence. */
function isInSentence({ 0: age, index = 0, input = "" }: RegExpMatchArray): boolean {
  const [before, after] = [input.slice(0, index), input.slice(index + age.length)].map((side) => side.split(/[.!|·•]/));
  return (`${before.at(-1)} ${after[0]}`.trim().match(/^\p{L}|(?<= )\p{Ll}/gu)?.length ?? 0) >= 4;
}

function timeOfDay([, hours, minutes, seconds = "0", half]: RegExpMatchArray): number {
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return hour * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
}

const offBy = (difference: number, period: number): number =>
  Math.abs(difference - period * Math.round(difference / period));

/** Time zones lie whole half hours apart, and a clock without seconds is up to a minute behind. */
const showsTheTime = (time: number, at: number): boolean => offBy(at - time - 30 * SECOND, HOUR / 2) <= MINUTE;

const dayPatterns = new Map<string, RegExp>();

/** Matches the ways to write one day, in English and in a page's own language. */
function patternOfDay(dayNumber: number, language = "en"): RegExp {
  const key = `${dayNumber} ${language}`;
  const known = dayPatterns.get(key);
  if (known) return known;
  const date = new Date(dayNumber * DAY);
  const namesOf = (part: "month" | "weekday") =>
    (/^[a-z]{2}$/.test(language) ? [language, "en-GB", "en"] : ["en"])
      .flatMap((locale) =>
        (["long", "short"] as const).map((width) => {
          const format = new Intl.DateTimeFormat(locale, { day: "numeric", [part]: width, timeZone: "UTC" });
          const name = format.formatToParts(date).find(({ type }) => type === part)?.value ?? "";
          return name.replace(/[^\p{L}\p{M}\d -]/gu, "");
        }),
      )
      .join("|");
  const [day, month] = [`0?${date.getUTCDate()}`, `0?${date.getUTCMonth() + 1}`];
  const year = `(?:${Math.floor(date.getUTCFullYear() / 100)})?${String(date.getUTCFullYear()).slice(2)}`;
  const name = String.raw`(?:${namesOf("month")})\.?`;
  const forms = [
    `(?:${day}${ORDINAL} (?:de |of )?${name}|${name} ${day}${ORDINAL})(?:,? (?:de )?${year})?`,
    `${year}[-./年]${month}[-./月]${day}`,
    `(?:${day}[-./]${month}|${month}[-/]${day})[-./]${year}`,
  ];
  const pattern = anyOf(
    String.raw`(?:(?:${namesOf("weekday")})\.?,? )?(?<!\d)(?:${forms.join("|")})(?!\d)`,
    `(?<=${TODAY})(?:${namesOf("weekday")})`,
  );
  dayPatterns.set(key, pattern);
  return pattern;
}

/** The time between two copies of a page. A copy that does not say when it was fetched may show any moment. */
export class Interval {
  readonly #then?: number;
  readonly #now?: number;
  readonly #language?: string;

  constructor(before: Page, after: Page) {
    this.#then = before.fetchedAt;
    this.#now = after.fetchedAt;
    this.#language = after.language;
  }

  /** Pairs the old and new texts that differ only as the clock would have them, by their places in the lists. */
  ticks(before: string[], after: string[]): [number, number][] {
    if (before.length === 0 || after.length === 0) return [];
    const [olds, news] = [before, after].map((texts) => texts.map(withoutReadings));
    const pairs = new Map<number, number>();
    const taken = new Set<number>();
    for (const [oldDay, newDay] of this.#days()) {
      const shapeOf = (text: string, day?: RegExp) =>
        comparable((day ? text.replace(day, "⏲") : text).replace(COUNTDOWNS, "⏳").replace(TIMES, "⌚"));
      const free = [...olds.keys()].filter((at) => !taken.has(at));
      const waiting = groupBy(free.reverse(), (at) => shapeOf(olds[at], oldDay));
      for (const at of news.keys()) {
        const alike = pairs.has(at) ? undefined : waiting.get(shapeOf(news[at], newDay));
        const from = alike?.pop();
        if (from === undefined || !this.#aged(before[from], after[at]) || !this.#agrees(olds[from], news[at])) continue;
        pairs.set(at, from);
        taken.add(from);
      }
    }
    return [...pairs].map(([at, from]) => [from, at]);
  }

  /** Today's date then and now, in each time zone. First come no dates, for a text that names a fixed one. */
  #days(): [RegExp?, RegExp?][] {
    const [then, now] = [this.#then, this.#now];
    const days = new Map<string, [RegExp?, RegExp?]>([["", []]]);
    for (let zone = -12; zone <= 14 && now !== undefined; zone++) {
      const [first, second] = [then ?? now, now].map((at) => Math.floor((at + zone * HOUR) / DAY));
      if (then !== undefined && first === second) continue;
      const old = then === undefined ? DATES : patternOfDay(first, this.#language);
      days.set(`${first} ${second}`, [old, patternOfDay(second, this.#language)]);
    }
    return [...days.values()];
  }

  /** In a byline an age is a reading of the clock. In a sentence it may be a term of sale, and must agree with the clock. */
  #aged(before: string, after: string): boolean {
    const elapsed = (this.#now ?? Number.NaN) - (this.#then ?? Number.NaN);
    const keepsPace = ([old]: RegExpMatchArray, current: RegExpMatchArray) => {
      const [first, second] = [ageOf(old), ageOf(current[0])];
      const unit = Math.max(first.unit, second.unit);
      const isOfLateEvent = Math.max(first.length, second.length) <= Math.max(elapsed, HOUR);
      const growth = second.length - first.length;
      return isOfLateEvent || (growth >= 0 && Math.abs(growth - elapsed) <= unit) || !isInSentence(current);
    };
    return agedAsTimeDoes(before, after) && (Number.isNaN(elapsed) || everyPair(AGES, before, after, keepsPace));
  }

  #agrees(before: string, after: string): boolean {
    const [then, now] = [this.#then, this.#now];
    const elapsed = then === undefined || now === undefined ? undefined : now - then;
    const isClock = (old: RegExpMatchArray, current: RegExpMatchArray) => {
      if (now === undefined) return false;
      const [first, second] = [timeOfDay(old), timeOfDay(current)];
      if (elapsed === undefined) return showsTheTime(second, now);
      if (showsTheTime(second, now) && offBy(second - first - elapsed, DAY) <= 2 * MINUTE) return true;
      // With seconds, keeping pace is evidence enough, whether it counts up or down.
      return (
        current[3] !== undefined && [1, -1].some((way) => offBy(second - first - way * elapsed, DAY) <= 10 * SECOND)
      );
    };
    const isCountdown = ([old]: RegExpMatchArray, [current]: RegExpMatchArray) => {
      const [first, second] = [durationOf(old), durationOf(current)];
      const [fall, unit] = [first.length - second.length, Math.max(first.unit, second.unit)];
      if (elapsed === undefined) return now !== undefined && fall > 0 && fall <= Math.max(DAY, unit);
      // A count of days hardly ever turns over within a few minutes.
      return fall > 0 && Math.abs(fall - elapsed) < unit && elapsed > unit / 100;
    };
    return everyPair(TIMES, before, after, isClock) && everyPair(COUNTDOWNS, before, after, isCountdown);
  }
}

function everyPair(
  pattern: RegExp,
  before: string,
  after: string,
  holds: (old: RegExpMatchArray, current: RegExpMatchArray) => boolean,
): boolean {
  const currents = [...after.matchAll(pattern)];
  return [...before.matchAll(pattern)].every(
    (old, at) => !currents[at] || old[0] === currents[at][0] || holds(old, currents[at]),
  );
}

/** Time makes nothing younger, and adds years one by one: "renovated 5 years ago" does not turn into 2, or 9. */
function agedAsTimeDoes(before: string, after: string): boolean {
  return everyPair(LONG_AGES, before, after, ([old], [current]) => {
    const growth = durationOf(current).length - durationOf(old).length;
    return growth >= 0 && growth <= YEAR;
  });
}
