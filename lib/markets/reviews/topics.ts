import type { LanguageModel } from "../../core/language-model.ts";
import { FUNCTION_WORDS } from "../../core/words.ts";
import type { Domain } from "../market-file/definition.ts";
import { clusters, nearestTo } from "./clustering.ts";
import phrases from "./data/phrases.json" with { type: "json" };
import { encodePhrase } from "./encoding/clauses.ts";
import { centroidOf, cosine } from "./encoding/stored-vectors.ts";
import { singular } from "./forms.ts";
import { encodeTopic, topicQuery, WHOLE_VERDICT } from "./miner.ts";
import { remarksOf } from "./sample.ts";
import { resolveSpec } from "./spec.ts";
import { guessTrade } from "./trades.ts";
import type { Remark } from "./types.ts";
import { vocabularyOf } from "./vocabularies.ts";

/** The mean cosine down to which remarks are of one topic. */
const SAME_TOPIC = 0.58;
/** The cosine from which an entry of the vocabulary, or a word of the reviewers', can name a cluster. */
const WELL_NAMED = 0.74;
/** A name of the trade counts as this much nearer, and one that a larger cluster has taken as a third of it. */
const FAMILIAR = 0.15;
/** The cosine from which two topics would count the same remarks. */
const TWINS = 0.72;
/** A cluster with no name in the vocabulary is a verdict on the whole from this cosine with one. */
const VERDICT = 0.35;
/** A topic needs this share of the reviews that judge anything. */
const LEAST_SHARE = 0.02;
/** In these domains such an entry is the item as a whole: "The app is bad", "Works great". */
const WHOLE_THINGS: Partial<Record<Domain, string[]>> = {
  apps: ["mobile_app", "software", "effectiveness"],
  software: ["software", "effectiveness"],
  cameras: ["camera", "effectiveness"],
  electronics: ["effectiveness"],
};
const MOST_TOPICS = 16;
const CANDIDATE_WORDS = 8;
const WORDS_OF_A_TOPIC = 3;
const EVERYDAY = new Set([...FUNCTION_WORDS, ...phrases.vagueWords]);

export interface Topic {
  name: string;
  /** Only where the vocabulary's entry of that name would not describe it. */
  words?: string[];
  /** The share of the sampled reviews that judge it. */
  share: number;
  /** Its most typical remark. */
  example: string;
}

export interface TopicOptions {
  domain?: Domain;
  /** The names of the market's other features. */
  taken?: ReadonlySet<string>;
  itemNames?: readonly string[];
}

type Vectors = Pick<Remark, "topic" | "meaning">;

interface Name extends Vectors {
  name: string;
  words?: string[];
}

/** Topic vectors alone would join a manager with a colleague, and meanings alone would part "cheap" from "a bargain". */
const likeness = (a: Vectors, b: Vectors): number => (2 * cosine(a.topic, b.topic) + cosine(a.meaning, b.meaning)) / 3;

type SampledRemark = Remark & { review: number };

const segmenter = new Intl.Segmenter("und", { granularity: "word" });
const wordsOf = (text: string): string[] =>
  [...segmenter.segment(text.toLowerCase())].flatMap(({ segment, isWordLike }) =>
    isWordLike ? singular(segment) : [],
  );

/** The entries that could name a topic, each with the vector that a market would give it. */
function vocabularyNames(from: Domain | undefined, domain: Domain | undefined, model: LanguageModel): Promise<Name[]> {
  const entries = vocabularyOf(from).features.filter(({ type }) => type === "opinion");
  return Promise.all(
    entries.map(async ({ name, words }) => {
      const [resolved] = resolveSpec({ domain, features: { [name]: { type: "opinion" } } }).features;
      const isKnown = resolved.words.length > 0;
      const query = topicQuery(isKnown ? resolved : { name, own: words, words: [] });
      return { name, words: isKnown ? undefined : words, ...(await encodeTopic(model, query)) };
    }),
  );
}

/** Names a cluster by those of its distinctive words that lie nearest to it. The most distinctive is often no name. */
async function ownName(
  members: Remark[],
  centre: Int8Array,
  uses: Map<string, number>,
  model: LanguageModel,
): Promise<Name | undefined> {
  const inside = new Map<string, number>();
  for (const word of members.flatMap(({ text }) => [...new Set(wordsOf(text))])) {
    if (uses.has(word)) inside.set(word, (inside.get(word) ?? 0) + 1);
  }
  const weightOf = ([word, count]: [string, number]) => count ** 2 / (uses.get(word) as number);
  const distinctive = [...inside]
    .filter(([, count]) => count > 1)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, CANDIDATE_WORDS);
  const scored = await Promise.all(
    distinctive.map(async ([word, count]) => {
      const [[[said]], { topic }] = await Promise.all([remarksOf([word], model), encodePhrase(model, word)]);
      return { word, count, nearness: cosine(topic, centre), judges: said?.confidence ?? 0 };
    }),
  );
  const words = scored
    .filter(({ nearness }) => nearness >= WELL_NAMED)
    .sort((a, b) => a.judges - b.judges || b.count - a.count)
    .slice(0, WORDS_OF_A_TOPIC);
  if (words.length === 0 || words[0].judges > 0) return undefined;
  const listed = words.map(({ word }) => word);
  return { name: listed[0], words: listed, ...(await encodeTopic(model, listed)) };
}

/** How many remarks use each word that could name a topic. An item's name says which item, and not what about it. */
function wordUses(remarks: Remark[], itemNames: readonly string[]): Map<string, number> {
  const names = new Set(itemNames.slice(0, 2000).flatMap(wordsOf));
  const uses = new Map<string, number>();
  for (const word of remarks.flatMap(({ text }) => [...new Set(wordsOf(text))])) {
    if (Buffer.byteLength(word) > 2 && /^\p{L}/u.test(word) && !EVERYDAY.has(word) && !names.has(word))
      uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  return uses;
}

/**
 * What a sample of reviews judges, the most judged first. Their remarks are clustered, each cluster is named, twins are
 * merged, and verdicts on the whole are dropped.
 */
export async function findTopics(
  reviews: readonly Remark[][],
  model: LanguageModel,
  { domain, taken, itemNames = [] }: TopicOptions = {},
): Promise<Topic[]> {
  const remarks = reviews.flatMap((said, review) =>
    said.flatMap((remark): SampledRemark[] =>
      remark.polarity === "neutral" || remark.isVerdict ? [] : [{ ...remark, review }],
    ),
  );
  const reviewsOf = (some: SampledRemark[]) => new Set(some.map(({ review }) => review)).size;
  const fewest = Math.max(reviewsOf(remarks) < 30 ? 1 : 3, LEAST_SHARE * reviewsOf(remarks));
  const general = await vocabularyNames(undefined, domain, model);
  const usual = (await guessTrade(reviews, model))?.topics ?? [];
  const own = [
    ...(domain ? await vocabularyNames(domain, domain, model) : []),
    ...general.filter(({ name }) => usual.includes(name)),
  ];
  const verdict = (await encodePhrase(model, WHOLE_VERDICT)).topic;
  const uses = wordUses(remarks, itemNames);

  const topics: (Name & { members: SampledRemark[] })[] = [];
  for (const positions of clusters(
    remarks.length,
    (at) => remarks.slice(0, at).map((other) => likeness(remarks[at], other)),
    SAME_TOPIC,
  )) {
    const members = positions.map((at) => remarks[at]);
    // A handful of remarks lies near some entry by chance.
    if (reviewsOf(members) < fewest / 2) continue;
    const [centre, gist] = [
      centroidOf(members.map(({ topic }) => topic)),
      centroidOf(members.map(({ meaning }) => meaning)),
    ];
    const [entry] = [...own, ...topics, ...general]
      .map((name, at) => ({
        name,
        nearness:
          cosine(centre, name.topic) +
          (at < own.length ? FAMILIAR : at < own.length + topics.length ? FAMILIAR / 3 : 0),
      }))
      .filter(({ nearness }) => nearness >= WELL_NAMED)
      // Of several near topics, such as a host and a doctor, the one whose words mean most nearly the same wins.
      .sort((a, b) => b.nearness + cosine(gist, b.name.meaning) - a.nearness - cosine(gist, a.name.meaning));
    if (cosine(centre, verdict) > (entry?.nearness ?? VERDICT)) continue;
    const name =
      entry?.name ?? (reviewsOf(members) >= fewest ? await ownName(members, centre, uses, model) : undefined);
    if (!name) continue;
    const twin = topics.find(
      (topic) => topic.name === name.name || (!own.includes(name) && likeness(topic, name) >= TWINS),
    );
    if (twin) twin.members.push(...members);
    else topics.push({ ...name, members });
  }
  return topics
    .filter(
      ({ name, members }) =>
        !taken?.has(name) && !(domain && WHOLE_THINGS[domain]?.includes(name)) && reviewsOf(members) >= fewest,
    )
    .map(({ name, words, topic, members }) => {
      const { text } = nearestTo(
        topic,
        members.map(({ text, topic }) => ({ text, vector: topic })),
      );
      // A word that was written for another trade, such as "dashboard" for a flat's interior, would mislead.
      const used = words?.filter((phrase) => wordsOf(phrase).every((word) => uses.has(word)));
      return {
        name,
        words: used?.length ? used : undefined,
        share: reviewsOf(members) / reviews.length,
        example: text,
      };
    })
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST_TOPICS);
}
