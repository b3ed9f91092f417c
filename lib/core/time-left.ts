import { counted } from "./wording.ts";

/** An estimate from less time than this would jump about. */
const SETTLING_MS = 5000;

/** Gives a function that is told each step of a task's progress, and answers "(about 3 minutes left)" once it can tell. */
export function timeLeft(now: () => number = Date.now): (task: string, fraction: number) => string {
  let first = { task: "", fraction: 0, at: 0 };
  let latest = first;
  return (task, fraction) => {
    if (task !== latest.task || fraction !== latest.fraction) latest = { task, fraction, at: now() };
    if (task !== first.task) first = latest;
    const [elapsed, done] = [latest.at - first.at, fraction - first.fraction];
    if (elapsed < SETTLING_MS || done <= 0) return "";
    const minutes = Math.round(((1 - fraction) * elapsed) / done / 60_000);
    return minutes < 1 ? "(under a minute left)" : `(about ${counted(minutes, "minute")} left)`;
  };
}
