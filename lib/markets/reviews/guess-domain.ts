import type { LanguageModel } from "../../core/language-model.ts";
import type { Domain } from "../market-file/definition.ts";
import { centroidOf, nearestTo } from "./clustering.ts";
import trades from "./data/trades.json" with { type: "json" };
import { encodePhrase } from "./encoding/clauses.ts";
import type { Remark } from "./types.ts";

/** How many reviews are averaged for one vote. A single review says too little of its trade. */
const REVIEWS_IN_A_VOTE = 8;
const LEAST_SHARE = 0.6;

export interface DomainGuess {
  domain: Domain;
  /** The share of the sample that lies nearest to the domain. */
  share: number;
}

/** The built-in domain that a sample of reviews belongs to, in any language. Other trades stand too, so that none may win. */
export async function guessDomain(
  reviews: readonly Remark[][],
  model: LanguageModel,
): Promise<DomainGuess | undefined> {
  const described = Object.entries(trades).flatMap(([domain, phrases]) =>
    phrases.map((phrase) => ({ domain, phrase })),
  );
  const candidates = await Promise.all(
    described.map(async ({ domain, phrase }) => ({ domain, vector: (await encodePhrase(model, phrase)).meaning })),
  );
  const shares = new Map<string, number>();
  for (let first = 0; first < reviews.length; first += REVIEWS_IN_A_VOTE) {
    const some = reviews.slice(first, first + REVIEWS_IN_A_VOTE);
    const { domain } = nearestTo(centroidOf(some.flat().map(({ meaning }) => meaning)), candidates);
    shares.set(domain, (shares.get(domain) ?? 0) + some.length / reviews.length);
  }
  const [domain, share] = [...shares].find(([domain, share]) => domain !== "other" && share >= LEAST_SHARE) ?? [];
  return share ? { domain: domain as Domain, share } : undefined;
}
