import type { LanguageModel } from "../../core/language-model.ts";
import { DOMAINS, type Domain } from "../market-file/definition.ts";
import { nearestTo } from "./clustering.ts";
import written from "./data/trades.json" with { type: "json" };
import { encodePhrase } from "./encoding/clauses.ts";
import { centroidOf } from "./encoding/stored-vectors.ts";
import type { Remark } from "./types.ts";

/** The domains, and other trades, which have no vocabulary but lend their usual names to topics. */
const TRADES: Record<string, { about: string[]; topics?: string[] }> = written;
/** How many reviews are averaged for one vote. A single review says too little of its trade. */
const REVIEWS_IN_A_VOTE = 8;
/** A domain also brings words and values, and so needs more of the votes than a trade that only lends names. */
const [FOR_A_TRADE, FOR_A_DOMAIN] = [0.35, 0.55];

export interface TradeGuess {
  domain?: Domain;
  /** Entries of the general vocabulary. */
  topics: string[];
  /** The share of the sample that lies nearest to the trade. */
  share: number;
}

/** The trade that a sample of reviews belongs to, in any language, if enough of them agree. */
export async function guessTrade(reviews: readonly Remark[][], model: LanguageModel): Promise<TradeGuess | undefined> {
  const described = Object.entries(TRADES).flatMap(([trade, { about }]) => about.map((phrase) => ({ trade, phrase })));
  const candidates = await Promise.all(
    described.map(async ({ trade, phrase }) => ({ trade, vector: (await encodePhrase(model, phrase)).meaning })),
  );
  const shares = new Map<string, number>();
  for (let first = 0; first < reviews.length; first += REVIEWS_IN_A_VOTE) {
    const some = reviews.slice(first, first + REVIEWS_IN_A_VOTE);
    const { trade } = nearestTo(centroidOf(some.flat().map(({ meaning }) => meaning)), candidates);
    shares.set(trade, (shares.get(trade) ?? 0) + some.length / reviews.length);
  }
  const [[trade, share] = ["", 0]] = [...shares].sort((a, b) => b[1] - a[1]);
  if (share < FOR_A_TRADE) return undefined;
  return {
    domain: DOMAINS.find((domain) => domain === trade && share >= FOR_A_DOMAIN),
    topics: TRADES[trade].topics ?? [],
    share,
  };
}
