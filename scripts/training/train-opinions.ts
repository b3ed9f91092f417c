// Learns weights.json and confidence.json. Run it as: npx tsx scripts/training/train-opinions.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { fitConfidence, remarksIn } from "./confidence-weights.ts";
import { fitCues, sentenceExamples, snippetExamples } from "./cue-weights.ts";
import { readSnippets } from "./labelled-sets.ts";
import { readLessons } from "./lessons.ts";

const [dataFolder] = process.argv.slice(2);
if (!dataFolder) throw new Error("Name the data folder.");

const save = (name: string, text: string) =>
  writeFileSync(new URL(`../../lib/markets/reviews/data/${name}.json`, import.meta.url), `${text}\n`);

const snippets = [
  ...snippetExamples(readSnippets(dataFolder, "Pros"), 1),
  ...snippetExamples(readSnippets(dataFolder, "Cons"), 0),
];
const halves = readLessons(dataFolder);
const examples = halves.map((lessons) => lessons.flatMap(sentenceExamples));

// Words score their own training sentences too well, so each half's confidence is learnt with the other's words.
const remarks = halves.flatMap((lessons, half) => {
  const unseen = fitCues([...snippets, ...examples[1 - half]]);
  return lessons.flatMap((lesson) => remarksIn(lesson, unseen));
});
save("confidence", JSON.stringify(fitConfidence(remarks), undefined, 2));

const cues = fitCues([...snippets, ...examples.flat()]);
const lines = [...new Set(cues.map(([, weight]) => weight))]
  .sort((a, b) => a - b)
  .map((weight) => {
    const names = cues.filter(([, other]) => other === weight).map(([cue]) => cue);
    return `  "${weight.toFixed(1)}": ${JSON.stringify(names.sort())}`;
  });
save("weights", `{\n${lines.join(",\n")}\n}`);
console.log(`${cues.length} words and pairs have weights, and ${remarks.length} mentions gave the confidence.`);
