import { Temporal } from "temporal-polyfill";
import * as z from "zod";
import { capital } from "../../core/wording.ts";

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"] as const;

export type Frequency = "daily" | "weekly" | "monthly";

function isTimeZone(name: string): boolean {
  try {
    return Boolean(Temporal.Now.zonedDateTimeISO(name));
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

/**
 * The nearest sending time after an instant, or with a `direction` of -1 before it. A time that the clocks pass twice
 * counts the first time, and one that they skip comes an hour late.
 */
export function sendingTime(
  frequency: Frequency,
  { weekday, time, timeZone }: SendAt,
  from: number,
  direction: 1 | -1 = 1,
): number {
  const today = Temporal.Instant.fromEpochMilliseconds(Math.floor(from)).toZonedDateTimeISO(timeZone).toPlainDate();
  for (let days = -1; ; days++) {
    const day = today.add({ days: direction * days });
    if (frequency === "weekly" && WEEKDAYS[day.dayOfWeek % 7] !== weekday) continue;
    if (frequency === "monthly" && day.day !== 1) continue;
    const instant = day.toZonedDateTime({ timeZone, plainTime: time }).epochMilliseconds;
    if (direction * (instant - from) > 0) return instant;
  }
}

export function sendingText(frequency: Frequency, { weekday, time, timeZone }: SendAt): string {
  const days = { daily: "every day", weekly: `every ${capital(weekday)}`, monthly: "on the 1st of each month" };
  return `${days[frequency]} at ${time} (${timeZone})`;
}
