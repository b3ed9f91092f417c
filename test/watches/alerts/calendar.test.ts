import fc from "fast-check";
import { expect, test } from "vitest";
import { sendAtSchema, sendingTime, WEEKDAYS } from "../../../lib/watches/alerts/calendar.ts";

test.each([
  ["weekly", {}, "2027-01-04T08:00Z", "2027-01-11T08:00Z"],
  ["daily", { timeZone: "Asia/Kathmandu" }, "2027-01-04T00:00Z", "2027-01-04T02:15Z"],
  ["monthly", { timeZone: "Pacific/Auckland" }, "2027-01-15T00:00Z", "2027-01-31T19:00Z"],
  // The clocks skip this time, and in autumn pass it twice.
  ["daily", { time: "02:30", timeZone: "America/New_York" }, "2027-03-14T00:00Z", "2027-03-14T07:30Z"],
  ["daily", { time: "01:30", timeZone: "America/New_York" }, "2027-11-07T00:00Z", "2027-11-07T05:30Z"],
  ["daily", { time: "01:30", timeZone: "America/New_York" }, "2027-11-07T05:30Z", "2027-11-08T06:30Z"],
])("%s at %o after %s is %s", (frequency, sendAt, from, expected) => {
  expect(new Date(sendingTime(frequency, sendAtSchema.parse(sendAt), Date.parse(from)))).toEqual(new Date(expected));
});

test("a weekly time is the nearest at which the zone's clocks show that day and hour", () => {
  const zones = fc.constantFrom(
    "UTC",
    "Europe/London",
    "America/Los_Angeles",
    "Australia/Lord_Howe",
    "Pacific/Kiritimati",
  );
  const instants = fc.integer({ min: 0, max: 365 * 96 }).map((quarter) => Date.UTC(2027, 0) + quarter * 900_000);
  const property = fc.property(
    zones,
    fc.constantFrom(...WEEKDAYS),
    instants,
    fc.constantFrom(1, -1),
    (timeZone, weekday, from, direction) => {
      const clock = new Intl.DateTimeFormat("en-GB", { timeZone, weekday: "long", hour: "2-digit", minute: "2-digit" });
      let expected = from + direction * 900_000;
      while (clock.format(expected).toLowerCase().replace(",", "") !== `${weekday} 23:45`)
        expected += direction * 900_000;
      expect(sendingTime("weekly", { weekday, time: "23:45", timeZone }, from, direction)).toBe(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([{ time: "24:00" }, { time: "8am" }, { timeZone: "Paris" }])("%o is refused", (sendAt) => {
  expect(sendAtSchema.safeParse(sendAt).success).toBe(false);
});
