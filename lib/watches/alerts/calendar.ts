import * as z from "zod";
import { capital } from "../../core/wording.ts";

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"] as const;

export type Frequency = "daily" | "weekly" | "monthly";

const DAY_MS = 24 * 3600_000;

const clockIn = (timeZone: string): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });

function isTimeZone(name: string): boolean {
  try {
    return Boolean(clockIn(name));
  } catch {
    return false;
  }
}

export const sendAtSchema = z.strictObject({
  weekday: z.enum(WEEKDAYS).default("monday").describe("For what is sent weekly. What is monthly goes on the 1st"),
  time: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, "Give a time of day such as 08:00 or 17:30.")
    .default("08:00"),
  timeZone: z
    .string()
    .max(64)
    .refine(isTimeZone, "Give a time zone such as Europe/London or America/New_York.")
    .default("UTC"),
});

export type SendAt = z.infer<typeof sendAtSchema>;

/** What the zone's clocks show at an instant, as if that were UTC. */
const wallTime = (clock: Intl.DateTimeFormat, instant: number): number =>
  Date.parse(`${clock.format(instant).replace(" ", "T")}Z`);

/** A time that the clocks pass twice counts the first time, and one that they skip comes an hour late. */
function instantOf(clock: Intl.DateTimeFormat, wall: number): number {
  const [byOldOffset, byNewOffset] = [wall - DAY_MS, wall + DAY_MS].map(
    (near) => wall - (wallTime(clock, near) - near),
  );
  return [byOldOffset, byNewOffset].find((instant) => wallTime(clock, instant) === wall) ?? byOldOffset;
}

/** The nearest sending time after an instant, or with a `direction` of -1 before it. */
export function sendingTime(
  frequency: Frequency,
  { weekday, time, timeZone }: SendAt,
  from: number,
  direction: 1 | -1 = 1,
): number {
  const clock = clockIn(timeZone);
  const today = Math.floor(wallTime(clock, from) / DAY_MS) * DAY_MS;
  const timeOfDay = Date.parse(`1970-01-01T${time}Z`);
  for (let days = -1; ; days++) {
    const day = new Date(today + direction * days * DAY_MS);
    if (frequency === "weekly" && WEEKDAYS[day.getUTCDay()] !== weekday) continue;
    if (frequency === "monthly" && day.getUTCDate() !== 1) continue;
    const instant = instantOf(clock, day.getTime() + timeOfDay);
    if (direction * (instant - from) > 0) return instant;
  }
}

export function sendingText(frequency: Frequency, { weekday, time, timeZone }: SendAt): string {
  const days = { daily: "every day", weekly: `every ${capital(weekday)}`, monthly: "on the 1st of each month" };
  return `${days[frequency]} at ${time} (${timeZone})`;
}
