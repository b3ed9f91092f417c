import type { LanguageModel } from "../../core/language-model.ts";
import { positionOfMost } from "../../core/vectors.ts";
import { type Candidate, chanceOf, isRemote, meanOfBest, SIDES, type Side, withEvidence } from "./chances.ts";
import { type Clause, encodePhrase, encodeText, type Run } from "./encoding/clauses.ts";
import { quoteOf } from "./encoding/sentences.ts";
import { centroidOf, cosine, VectorTable } from "./encoding/stored-vectors.ts";
import { nameAsWords } from "./forms.ts";
import { languageOf } from "./language.ts";
import { createNeedMatcher, createTopicMatcher } from "./mentions.ts";
import { type Match, splitWords } from "./phrases.ts";
import { textsOf } from "./review-text.ts";
import { type FeatureSpec, needsOf, type ReviewSpec, type SpokenNeed } from "./spec.ts";
import type { MinedReview, Opinion, Polarity, Remark, Review } from "./types.ts";

/** The chance from which a clause counts. A wrong complaint misleads most, so its bar is where five in six are right in calibration. */
const LEAST_CHANCE: Record<Side, number> = { praise: 0.4, complaint: 0.55, mention: 0.5 };
/** Reviewers soften complaints and repeat praise, so in a review that has both a complaint weighs more. */
const COMPLAINT_WEIGHT = 1.8;
/** The cosine from which a run in another language names a value or a number: "piscina" for `pool`. */
const SAME_THING = 0.8;
/** Past this many, the further values are found by their words alone. */
const MOST_NAMED_BY_MEANING = 200;
const MOST_WORDS_EMBEDDED = 8;
export const WHOLE_VERDICT = "overall, general impression";
/** The cosine with that phrase from which a clause under no topic is a verdict on the whole. */
const VERDICT = 0.5;

export interface Miner {
  readonly needs: readonly SpokenNeed[];
  /** `encode` may give clauses that were stored earlier. By default the model reads each text. */
  mine(review: Review, encode?: (text: string) => Promise<Clause[]>): Promise<MinedReview>;
  /** The opinion features that a clause may be about, by position in `needs`. Calibration learns from these. */
  candidates(text: string, clause: Clause): Map<number, Candidate>;
}

/** A topic's vectors: of its name and words together, and of each by itself. */
interface TopicVectors {
  whole: Int8Array;
  each: Pick<Remark, "topic" | "meaning">[];
}

type Chances = Record<Side, number>;

interface JudgedClause {
  remark: Remark;
  chances: Map<number, Chances>;
}

export const topicQuery = ({ name, own, words }: Pick<FeatureSpec, "name" | "own" | "words">): string[] => [
  ...new Set([nameAsWords(name), ...own, ...words]),
];

/** The vectors of a topic. Its name alone and its name with its words each miss some remarks, so both count. */
export async function encodeTopic(model: LanguageModel, query: string[]): Promise<Pick<Remark, "topic" | "meaning">> {
  const [bare, described] = [await encodePhrase(model, query[0]), await encodePhrase(model, query.join(", "))];
  return { topic: centroidOf([bare.topic, described.topic]), meaning: described.meaning };
}

const sideOf = ({ praise, complaint }: Omit<Chances, "mention">): Side =>
  complaint >= LEAST_CHANCE.complaint && complaint >= praise
    ? "complaint"
    : praise >= LEAST_CHANCE.praise
      ? "praise"
      : "mention";

const POLARITIES: Record<Side, Polarity> = { praise: "positive", complaint: "negative", mention: "neutral" };

/**
 * Near topics, such as a lens and a viewfinder, all lie close to "the pictures are hazy". Of those that rest on the same
 * run, only the likeliest is kept, and any whose own words the sentence holds.
 */
function explainAway(candidates: Map<number, Candidate>, chances: Map<number, Chances>): void {
  const taken = new Set<number>();
  for (const [need] of [...chances].sort(([, a], [, b]) => b.mention - a.mention)) {
    const { cosines, isWorded } = candidates.get(need) as Candidate;
    const run = positionOfMost(cosines);
    if (taken.has(run) && !isWorded) chances.delete(need);
    taken.add(run);
  }
}

/** A review's one opinion of a feature, from all the clauses that speak of it. */
function netOpinion(clauses: JudgedClause[], need: number): Omit<Opinion, "feature"> | undefined {
  const said = clauses.flatMap(({ remark, chances }) => {
    const found = chances.get(need);
    if (!found) return [];
    const side = sideOf(found);
    return found[side] >= LEAST_CHANCE[side] ? [{ side, chance: found[side], sentence: remark.sentence }] : [];
  });
  if (said.length === 0) return undefined;
  const total = (side: Side) => said.reduce((sum, one) => sum + (one.side === side ? one.chance : 0), 0);
  const [praise, complaint] = [total("praise"), COMPLAINT_WEIGHT * total("complaint")];
  const side = complaint > praise ? "complaint" : praise > 0 ? "praise" : "mention";
  const { sentence, chance } = said.filter((one) => one.side === side).reduce((a, b) => (b.chance > a.chance ? b : a));
  return { need, polarity: POLARITIES[side], sentence, confidence: side === "mention" ? 0 : chance };
}

/** What a clause is about: its runs' topics, weighted towards those that judge. */
function topicOf(runs: readonly Run[]): Int8Array {
  if (runs.length === 1) return runs[0].topic;
  const weights = runs.map(({ tokens, praise, complaint }) => tokens * (0.1 + praise + complaint));
  return centroidOf(
    runs.map(({ topic }) => topic),
    weights,
  );
}

/** For each topic, the greatest of the cosines with its words, which lie end to end. */
function bestOfEach(cosines: Float64Array, topics: readonly TopicVectors[]): number[] {
  let next = 0;
  return topics.map(({ each }) => {
    let best = -1;
    for (const end = next + each.length; next < end; next++) best = Math.max(best, cosines[next]);
    return best;
  });
}

/** Makes the vectors of a market's needs. A topic needs no training, and a new one needs no new reading. */
async function vectorsOf(spec: ReviewSpec, model: LanguageModel) {
  const vectorOf = async (phrase: string) => (await encodePhrase(model, phrase)).topic;
  const topics = new Map<number, TopicVectors>();
  const queries = new Map<number, string[]>();
  const names: [need: number, name: string][] = [];
  let need = 0;
  for (const feature of spec.features) {
    const query = topicQuery(feature);
    if (feature.opinion) {
      const each = await Promise.all(query.slice(0, MOST_WORDS_EMBEDDED).map((word) => encodePhrase(model, word)));
      queries.set(need, query);
      // A user's own words describe a topic better than its name does.
      const { topic } = await (feature.own.length > 0
        ? encodePhrase(model, query.join(", "))
        : encodeTopic(model, query));
      topics.set(need, { whole: topic, each });
    } else names.push([need, query[0]]);
    need++;
    for (const { name, match } of feature.values) {
      if (match.length > 0) names.push([need, nameAsWords(name)]);
      need++;
    }
  }
  let things: Promise<(readonly [number, Int8Array])[]> | undefined;
  const embedNames = () =>
    Promise.all(
      names.slice(0, MOST_NAMED_BY_MEANING).map(async ([need, name]) => [need, await vectorOf(name)] as const),
    );
  return {
    topics,
    described: createTopicMatcher(queries),
    verdict: await vectorOf(WHOLE_VERDICT),
    /** Made at the first review that is not in English. */
    things() {
      things ??= embedNames();
      return things;
    },
  };
}

export async function createMiner(spec: ReviewSpec, model: LanguageModel): Promise<Miner> {
  const needs = needsOf(spec);
  const matcher = createNeedMatcher(spec);
  const { topics, described, verdict, things } = await vectorsOf(spec, model);
  const positions = [...topics.keys()];
  const vectors = [...topics.values()];
  const wholes = new VectorTable([...vectors.map(({ whole }) => whole), verdict]);
  const words = vectors.flatMap(({ each }) => each);
  const [wordTopics, wordMeanings] = (["topic", "meaning"] as const).map(
    (kind) => new VectorTable(words.map((word) => word[kind])),
  );

  /** `matches` are those of the needs' own words, and `hints` those of the words that describe topics. */
  function candidatesOf(clause: Clause, matches: Match[], hints: Match[]): Map<number, Candidate> {
    const { start, end, sentence, meaning, runs } = clause;
    const table = vectors.map((): number[] => []);
    /** For each run, its two greatest cosines with any topic or with a verdict. */
    const leaders = runs.map(({ topic }) => {
      const [cosines, best] = [wholes.cosines(topic), [-1, -1]];
      for (let row = 0; row < cosines.length; row++) {
        table[row]?.push(cosines[row]);
        best[1] = Math.max(best[1], Math.min(best[0], cosines[row]));
        best[0] = Math.max(best[0], cosines[row]);
      }
      return best;
    });
    const named = matches.filter((match) => match.start < end && match.end > start).map(({ target }) => target);
    const rows = positions
      .map((_, row) => row)
      .filter((row) => named.includes(positions[row]) || !isRemote(table[row]));
    const found = new Map<number, Candidate>();
    if (rows.length === 0) return found;
    const likenesses = bestOfEach(wordMeanings.cosines(meaning), vectors);
    const nearestWords = runs.map(({ topic }) => bestOfEach(wordTopics.cosines(topic), vectors));
    const worded = hints.filter(({ start }) => start >= sentence.start && start < sentence.end);
    for (const row of rows) {
      const need = positions[row];
      const [isNamed, isWorded] = [named.includes(need), worded.some(({ target }) => target === need)];
      const wordCosines = nearestWords.map((ofRun) => ofRun[row]);
      found.set(need, {
        runs,
        // A user's word may be one that the model doesn't connect with the topic, such as a product's name.
        cosines: isNamed ? table[row].map((value, at) => Math.max(value, wordCosines[at])) : table[row],
        wordCosines,
        others: leaders.map(([first, second], at) => (table[row][at] === first ? second : first)),
        likeness: likenesses[row],
        bestLikeness: Math.max(...likenesses),
        isNamed,
        isWorded,
        isOtherWorded: worded.length > 0 && !isWorded,
      });
    }
    return found;
  }

  function judge(text: string, clause: Clause, candidates: Map<number, Candidate>): JudgedClause {
    const { start, end, runs, sentence, meaning } = clause;
    const chances = new Map<number, Chances>();
    for (const [need, candidate] of candidates) {
      const [praise, complaint, mention] = SIDES.map((side) => chanceOf(candidate, side));
      chances.set(need, { praise, complaint, mention: candidate.isNamed ? 1 : mention });
    }
    explainAway(candidates, chances);
    const [praise, complaint] = (["praise", "complaint"] as const).map((side) =>
      meanOfBest(
        runs,
        runs.map((run) => run[side]),
      ),
    );
    const side = sideOf({ praise, complaint });
    const judged = side === "mention" ? [] : [...chances].filter(([, found]) => sideOf(found) === side);
    const topic = topicOf(runs);
    const remark: Remark = {
      text: text.slice(start, end).replace(/^[\s,;:.，；。]+|[\s,;:，；]+$/g, ""),
      sentence: quoteOf(text, sentence, clause),
      polarity: POLARITIES[side],
      confidence: { praise, complaint, mention: 0 }[side],
      needs: judged.map(([need]) => need),
      isVerdict: judged.length === 0 && cosine(topic, verdict) >= VERDICT,
      topic,
      meaning,
    };
    return { remark, chances };
  }

  async function mine(review: Review, encode = (text: string) => encodeText(model, text)): Promise<MinedReview> {
    const texts = textsOf(review);
    const language = languageOf(texts.map(({ text }) => text).join(" "));
    const foreignThings = language === "en" || language === "und" ? [] : await things();
    const mentioned = new Set<number>();
    const clauses: JudgedClause[] = [];
    for (const { text, side } of texts) {
      const written = splitWords(text);
      const [matches, hints] = [matcher.match(text, written), described.match(text, written)];
      for (const { target } of matches) if (!topics.has(target)) mentioned.add(target);
      for (const clause of await encode(text)) {
        const runs = clause.runs.map((run) => withEvidence(run, side, review.rating));
        const weighed = { ...clause, runs };
        clauses.push(judge(text, weighed, candidatesOf(weighed, matches, hints)));
        for (const [need, vector] of foreignThings)
          if (runs.some(({ topic }) => cosine(topic, vector) >= SAME_THING)) mentioned.add(need);
      }
    }
    const opinions = positions.flatMap((need) => {
      const opinion = netOpinion(clauses, need);
      return opinion ? [{ feature: needs[need].feature, ...opinion }] : [];
    });
    for (const { need } of opinions) mentioned.add(need);
    return {
      language,
      needs: [...mentioned].sort((a, b) => a - b),
      opinions,
      remarks: clauses.map(({ remark }) => remark),
    };
  }

  return {
    needs,
    mine,
    candidates: (text, clause) => candidatesOf(clause, matcher.match(text), described.match(text)),
  };
}
