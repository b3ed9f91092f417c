import { createMiner, domainSpec, resolveSpec } from "../../../lib/markets/reviews/index.ts";

const GENERAL = ["screen", "value", "battery", "durability", "shipping", "support", "treat"];
const miners = new Map();

/** Without a domain, a miner of a few general topics. */
export function minerFor(domain) {
  const features = Object.fromEntries(GENERAL.map((name) => [name, { type: "opinion" }]));
  if (!miners.has(domain)) miners.set(domain, createMiner(domain ? domainSpec(domain) : resolveSpec({ features })));
  return miners.get(domain);
}

export const mined = (domain, review) => minerFor(domain).mine(typeof review === "string" ? { text: review } : review);

const SIGNS = { positive: "+", negative: "-", neutral: "0" };

/** Such as "staff+ food-", in the order of the alphabet. */
export const verdicts = (domain, review) =>
  mined(domain, review)
    .opinions.map(({ feature, polarity }) => feature + SIGNS[polarity])
    .sort()
    .join(" ");
