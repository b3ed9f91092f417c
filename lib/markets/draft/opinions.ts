import { percent } from "../../core/wording.ts";
import { DOMAINS, type Domain, type FeatureDefinition } from "../market-file/definition.ts";
import { createMiner, findTopics, guessDomain, type ReviewSpec, resolveSpec, vocabularyOf } from "../reviews/index.ts";
import { knownAs } from "./column-features.ts";
import type { ColumnProfile } from "./profile.ts";

/** What reviewers judge and no owner can change. */
const GIVEN = /^(?:location|neighbou?rhood|area|views?|space)$/;

export interface DraftedFeature {
  name: string;
  definition: FeatureDefinition;
  reason: string;
}

const LEAST_KNOWN_COLUMNS = 4;

/** Reviews tell the domain. Without any, headings can. */
export function chooseDomain(
  texts: readonly string[],
  columns: readonly ColumnProfile[],
): { domain: Domain; reason: string } | undefined {
  if (texts.length > 0) {
    const guess = guessDomain(texts);
    return (
      guess && {
        domain: guess.domain,
        reason: `${percent(guess.share)} of the sampled reviews speak as reviews of ${guess.domain} do.`,
      }
    );
  }
  const [{ domain, known }] = DOMAINS.map((domain) => ({
    domain,
    known: columns.filter((column) => (knownAs(column, domain)?.type ?? "opinion") !== "opinion").length,
  })).sort((a, b) => b.known - a.known);
  return known >= LEAST_KNOWN_COLUMNS ? { domain, reason: `Its vocabulary knows ${known} of the columns.` } : undefined;
}

/** The features that some review mentions, as the build will read them. */
function mentioned(spec: ReviewSpec, texts: readonly string[]): Set<string> {
  if (spec.features.length === 0) return new Set();
  const miner = createMiner(spec);
  return new Set(texts.flatMap((text) => miner.mine({ text }).needs.map((need) => miner.needs[need].feature)));
}

/** A topic would only repeat a column of its name, or a number that has all of its words. */
function takenBy(columns: readonly DraftedFeature[], spec: ReviewSpec): Set<string> {
  const measured = new Set(
    spec.features.filter((_, at) => columns[at].definition.type === "numeric").flatMap(({ words }) => words),
  );
  const repeats = vocabularyOf(spec.domain).features.filter(
    ({ words }) => words.length > 0 && words.every((word) => measured.has(word)),
  );
  return new Set([...spec.features.flatMap(({ name, own }) => [name, ...own]), ...repeats.map(({ name }) => name)]);
}

/** Adds to the columns' features the topics that reviewers judge. */
export function withOpinions(
  columns: readonly DraftedFeature[],
  domain: Domain | undefined,
  texts: readonly string[],
  itemNames: readonly string[] = [],
): DraftedFeature[] {
  const spec = resolveSpec({
    domain,
    features: Object.fromEntries(columns.map(({ name, definition }) => [name, definition])),
  });
  const heard = mentioned(spec, texts);
  const isUnheard = ({ name, definition }: DraftedFeature) =>
    !heard.has(name) && !definition.always && definition.type !== "categorical";
  const topics = texts.length === 0 ? [] : findTopics(texts, { domain, taken: takenBy(columns, spec), itemNames });
  return [
    ...columns.map((feature) =>
      isUnheard(feature)
        ? { ...feature, reason: `${feature.reason} No sampled review mentions it: add the \`words\` that they use.` }
        : feature,
    ),
    ...topics.map(({ name, words, share, heardAs }): DraftedFeature => {
      const mentions = `${percent(share)} of the sampled reviews mention it`;
      const fixed = GIVEN.test(name) && { fixed: true };
      return words
        ? { name, definition: { type: "opinion", words, ...fixed }, reason: `Found in the reviews. ${mentions}.` }
        : { name, definition: { type: "opinion", ...fixed }, reason: `${mentions}: ${heardAs.join(", ")}.` };
    }),
  ];
}
