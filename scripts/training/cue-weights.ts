import { Reader } from "../../lib/markets/reviews/reader.ts";
import { Surroundings } from "../../lib/markets/reviews/surroundings.ts";
import type { Lesson } from "./lessons.ts";
import { type Example, fitWeights } from "./regression.ts";

/** How much an example counts. Snippets are many, and say nothing of which feature a word is about. */
const IMPORTANCE = { snippet: 0.5, neutral: 0.3 };

const TARGETS = new Map([
  ["positive", 1],
  ["negative", 0],
  ["neutral", 0.5],
]);

/** Reviewers had to fill in both boxes, so "no complaints" stands under Cons. */
const NOTHING_TO_SAY =
  /\b(?:none|nothing|n\/a|not (?:any|many)|think of|so far|as of yet|no (?:\w+ )?(?:con|pro|complaint|problem|issue|downside|negative)s?)\b/i;

const cueIds = new Map<string, number>();

type Heard = [token: number, cue: number, factor: number];

/** Reads a text, and returns its cues under ids that all readers share. */
function cuesIn(reader: Reader, text: string, title?: string): Heard[] | undefined {
  if (reader.read({ text, title }, true).code !== "en") return undefined;
  const heard: Heard[] = [];
  reader.cues.listener = (token, cue, factor) => {
    const name = reader.cues.nameOf(cue).replace(/['’‘`´]/g, "");
    if (/[^a-z !~]/.test(name)) return;
    if (!cueIds.has(name)) cueIds.set(name, cueIds.size);
    heard.push([token, cueIds.get(name) ?? 0, factor]);
  };
  reader.weigh();
  return heard;
}

/** A snippet is short, and all of it bears on its label. */
export function snippetExamples(texts: string[], target: number): Example[] {
  const reader = new Reader({ features: [] }, []);
  return [...new Set(texts)].flatMap((text) => {
    const heard = cuesIn(reader, text);
    if (!heard || NOTHING_TO_SAY.test(text)) return [];
    const scale = Math.min(1, 2 / Math.sqrt(reader.tokens.count));
    const ruled = reader.cues.ruled.subarray(0, reader.tokens.count).reduce((sum, score) => sum + score, 0);
    const amounts = heard.map(([, , factor]) => factor * scale);
    return {
      cues: heard.map(([, cue]) => cue),
      amounts,
      offset: ruled * scale,
      target,
      importance: IMPORTANCE.snippet,
    };
  });
}

/** In a sentence, a cue counts as much as it will when mining: by how near it is to the feature. */
export function sentenceExamples({ spec, sentences, importance }: Lesson): Example[] {
  const reader = new Reader(spec, []);
  const around = new Surroundings(reader);
  return sentences.flatMap(({ text, gold }) =>
    [...gold].flatMap(([feature, polarity]) => {
      // As a title, the feature gives an example even where the sentence doesn't name it.
      const heard = cuesIn(reader, text, feature);
      const target = TARGETS.get(polarity);
      if (!heard || target === undefined) return [];
      const targets = [...reader.mentions.targets.subarray(0, reader.mentions.count)];
      const all = [...targets.keys()].filter((at) => reader.opinionFeatures[targets[at]]?.name === feature);
      const inText = all.filter((at) => reader.grammar.sentences[reader.mentions.starts[at]] > 0);
      const views = (inText.length > 0 ? inText : all).flatMap((mention) => {
        if (!around.survey(mention)) return [];
        const reached = (token: number) => token >= around.first && token <= around.last;
        return {
          score: around.score,
          closeness: heard.map(([token]) => (reached(token) ? around.closeness(token) : 0)),
        };
      });
      if (views.length === 0) return [];
      const mean = (of: (view: (typeof views)[0]) => number) =>
        views.reduce((sum, view) => sum + of(view), 0) / views.length;
      const near = heard
        .map(([, cue, factor], at) => [cue, factor * mean(({ closeness }) => closeness[at])])
        .filter(([, amount]) => Math.abs(amount) > 0.05);
      return {
        cues: near.map(([cue]) => cue),
        amounts: near.map(([, amount]) => amount),
        offset: mean(({ score }) => score),
        target,
        importance: polarity === "neutral" ? IMPORTANCE.neutral : importance,
      };
    }),
  );
}

/** The weights of words and pairs of words, to one decimal. */
export function fitCues(examples: Example[]): [cue: string, weight: number][] {
  const names = [...cueIds.keys()];
  return [...fitWeights(examples, { passes: 8, fewestExamples: 3, ridge: 1, lasso: 0.2 })]
    .map(([cue, weight]): [string, number] => [names[cue], Math.round(weight * 10) / 10])
    .filter(([, weight]) => weight !== 0);
}
