import { seededRandom } from "../../lib/core/random.ts";
import { MINUTE, SECOND } from "./cloud.ts";

export function seededDice(seed: number) {
  const random = seededRandom(seed);
  return {
    between: (low, high) => low + Math.floor(random() * (high - low + 1)),
    pick: (list) => list[Math.floor(random() * list.length)],
    chance: (probability) => random() < probability,
    /** As often short as long, on a logarithmic scale. */
    anyTime: (low, high) => Math.round(low * (high / low) ** random()),
    shuffled: (list) =>
      list
        .map((entry) => [random(), entry])
        .sort(([a], [b]) => a - b)
        .map(([, entry]) => entry),
  };
}

/** What can befall a call or a message, and how often beside the others. */
const WEIGHTS = {
  read: { "crash before": 0.3, throttled: 0.3, hang: 0.3, slow: 1 },
  write: { "crash before": 1, "crash after": 1, throttled: 1, "lost reply": 1, "sent twice": 2, hang: 0.3, slow: 4 },
  message: { repeated: 6, late: 3, lost: 2 },
};

export const FAULTS = [...new Set(Object.values(WEIGHTS).flatMap(Object.keys))];

export const noFaults = () => undefined;

/** Each schedule has its own mix of faults, so that none always hides another. */
export function faultsByChance({ chance, pick, anyTime }) {
  const rates = new Map(FAULTS.filter(() => chance(0.6)).map((fault) => [fault, pick([0.01, 0.03, 0.06])]));
  let outageUntil = 0;
  return (target, now) => {
    // Outages are what uses up a message's attempts.
    if (target !== "message" && now < outageUntil && chance(0.4)) return "throttled";
    const [fault] = Object.entries(WEIGHTS[target]).find(([name, weight]) => chance(weight * rates.get(name))) ?? [];
    if (fault === "throttled" && chance(0.15)) outageUntil = now + anyTime(SECOND, 10 * MINUTE);
    return fault;
  };
}

/** One fault, at the write or the message of that number. */
export function oneFault(fault, number) {
  const aim = fault in WEIGHTS.message ? "message" : "write";
  let seen = 0;
  return (target) => (target === aim && seen++ === number ? fault : undefined);
}
