import { percent, quoted } from "../../core/wording.ts";
import { languageModel } from "../../platform/model/language-model.ts";
import { DOMAINS, type Domain, type FeatureDefinition } from "../market-file/definition.ts";
import {
  createMiner,
  drawTexts,
  findTopics,
  findVocabularyFeature,
  guessTrade,
  type ReviewSpec,
  remarksOf,
  resolveSpec,
} from "../reviews/index.ts";

/** What reviewers judge and no owner can change. */
const GIVEN = /^(?:location|neighbou?rhood|area|views?|space)$/;

export interface DraftedFeature {
  name: string;
  definition: FeatureDefinition;
  reason: string;
}

const LEAST_KNOWN_COLUMNS = 4;

/** Reviews tell the domain. Without any, headings can. */
export async function chooseDomain(
  texts: readonly string[],
  columns: readonly { name: string }[],
): Promise<{ domain: Domain; reason: string } | undefined> {
  if (texts.length > 0) {
    const guess = await guessTrade(await remarksOf(drawTexts(texts), languageModel), languageModel);
    return (
      guess?.domain && {
        domain: guess.domain,
        reason: `${percent(guess.share)} of the sampled reviews speak as reviews of ${guess.domain} do.`,
      }
    );
  }
  const [{ domain, known }] = DOMAINS.map((domain) => ({
    domain,
    known: columns.filter(({ name }) => (findVocabularyFeature(domain, name)?.type ?? "opinion") !== "opinion").length,
  })).sort((a, b) => b.known - a.known);
  return known >= LEAST_KNOWN_COLUMNS ? { domain, reason: `Its vocabulary knows ${known} of the columns.` } : undefined;
}

/** The features that some review mentions, as the build will read them. */
async function mentioned(spec: ReviewSpec, texts: readonly string[]): Promise<Set<string>> {
  const miner = await createMiner(spec, languageModel);
  const names = new Set<string>();
  for (const text of texts) for (const need of (await miner.mine({ text })).needs) names.add(miner.needs[need].feature);
  return names;
}

/** Adds to the columns' features the topics that reviewers judge. */
export async function withOpinions(
  columns: readonly DraftedFeature[],
  domain: Domain | undefined,
  texts: readonly string[],
  itemNames: readonly string[] = [],
): Promise<DraftedFeature[]> {
  const spec = resolveSpec({
    domain,
    features: Object.fromEntries(columns.map(({ name, definition }) => [name, definition])),
  });
  const sample = drawTexts(texts);
  const heard = await mentioned(spec, sample);
  const isUnheard = ({ name, definition }: DraftedFeature) =>
    !heard.has(name) && !definition.always && definition.type !== "categorical";
  const taken = new Set(columns.map(({ name }) => name));
  const topics = await findTopics(await remarksOf(sample, languageModel), languageModel, { domain, taken, itemNames });
  return [
    ...columns.map((feature) =>
      isUnheard(feature)
        ? { ...feature, reason: `${feature.reason} No sampled review mentions it: add the \`words\` that they use.` }
        : feature,
    ),
    ...topics.map(
      ({ name, words, share, example }): DraftedFeature => ({
        name,
        definition: { type: "opinion", ...(words && { words }), ...(GIVEN.test(name) && { fixed: true }) },
        reason: `${percent(share)} of the sampled reviews judge it: ${quoted(example)}.`,
      }),
    ),
  ];
}
