import { FUNCTION_WORDS } from "../../../core/words.ts";

const JOINING = /^(?:(?:and|but|so|also|or|plus|however|though|although|because|which|that|then)\b[\s,]*)+/i;
const LONGEST = 70;
/** Past this many characters, each costs a name so much of its nearness. */
const [SHORT, PER_CHARACTER] = [28, 0.005];
/** What it costs to be a single word or to break off. */
const FRAGMENT = 0.1;
/** What it gains to open a sentence, to be sure of its side, and by each doubling of its uses. */
const [OPENING, SURE, PER_DOUBLING] = [0.07, 0.2, 0.01];

/** A clause without the marks and the conjunction that tied it to its sentence. */
export function asName(clause: string): string {
  const bare = clause.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}%]+$/gu, "").replace(/\s+/g, " ");
  const name = bare.replace(JOINING, "") || bare || clause;
  return name.length > LONGEST ? `${name.slice(0, LONGEST).replace(/\s+\S*$|\p{Cs}$/u, "")}…` : name;
}

/** What is added to a wording's nearness to its theme, so that the name is short and whole as well as typical. */
export function fitAsName(name: string, said: { uses: number; opensSentence: boolean; confidence: number }): number {
  const words = name.toLowerCase().split(" ");
  const isFragment = words.length === 1 || FUNCTION_WORDS.has(words[words.length - 1]);
  const gains = OPENING * Number(said.opensSentence) + SURE * said.confidence + PER_DOUBLING * Math.log2(said.uses);
  return gains - FRAGMENT * Number(isFragment) - PER_CHARACTER * Math.max(0, name.length - SHORT);
}
