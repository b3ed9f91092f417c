import type { Entry, Glossary } from "./glossary.ts";
import { SPACE, type Tokeniser } from "./tokeniser.ts";

/** A word or a phrase of the text. Without an entry, it is read as it stands: "pizza", "wifi". */
export interface Piece {
  /** Its first token, and the one after its last. */
  start: number;
  end: number;
  entry: Entry | undefined;
}

const LONGEST_PHRASE = 7;
const NEGATION_REACH = 5;
const NEGATOR = /^(?:not|never|nothing)$/;
const CLAUSE_WORD = /^(?:and|but|because|that|which|when|if|or|although)$/;

export const writtenWords = ({ text, starts, ends, count }: Tokeniser, most = count): string[] =>
  Array.from({ length: Math.min(count, most) }, (_, at) => text.slice(starts[at], ends[at]).toLowerCase());

function cutIntoPieces(tokens: Tokeniser, glossary: Glossary): Piece[] {
  const written = writtenWords(tokens);
  const lemmas = written.map((word) => glossary.lemmaOf(word));
  const pieces: Piece[] = [];
  for (let start = 0; start < tokens.count; ) {
    let limit = start + 1;
    while (limit < tokens.count && limit < start + LONGEST_PHRASE && tokens.gaps[limit] === SPACE) limit++;
    const [entry, length] = glossary.phraseAt(lemmas, start, limit) ?? [
      glossary.find(written[start]) ?? glossary.findByParts(written[start]),
      1,
    ];
    pieces.push({ start, end: start + length, entry });
    start += length;
  }
  const { beforeAdjectives } = glossary.file;
  for (const [at, piece] of pieces.entries()) {
    const word = written[piece.start];
    if (pieces[at + 1]?.entry?.kind !== "adjectives" || !Object.hasOwn(beforeAdjectives, word)) continue;
    if (piece.end === piece.start + 1 && tokens.gaps[piece.end] === SPACE) {
      piece.entry = { english: beforeAdjectives[word], kind: "words" };
    }
  }
  return pieces;
}

/** The position of the verb that a negator comes after and denies, or else the negator's own. */
function deniedVerb(pieces: readonly Piece[], negator: number, joined: (at: number) => boolean): number {
  // In "j'adore ce resto pas cher" the adjective takes the denial.
  const reach = joined(negator + 1) && pieces[negator + 1].entry?.kind === "adjectives" ? 1 : NEGATION_REACH;
  for (let at = negator - 1; at >= negator - reach && joined(at + 1); at--) {
    const { kind, english = "" } = pieces[at].entry ?? {};
    if (kind === "verbs") return at;
    if (CLAUSE_WORD.test(english)) break;
  }
  return negator;
}

/** The tokeniser's latest text in pieces, both in its own order and in the order that English would give them. */
export function gloss(tokens: Tokeniser, glossary: Glossary): { written: Piece[]; english: Piece[] } {
  const { adjectivesFollow, negatorsFollow } = glossary.file;
  const written = cutIntoPieces(tokens, glossary);
  const english = [...written];
  const joined = (at: number) => at > 0 && at < written.length && tokens.gaps[written[at].start] === SPACE;
  for (const [at, piece] of written.entries()) {
    let place = at;
    if (negatorsFollow && NEGATOR.test(piece.entry?.english ?? "")) place = deniedVerb(english, at, joined);
    else if (adjectivesFollow && piece.entry?.kind === "adjectives" && joined(at)) {
      if (written[at - 1].entry?.kind === "nouns") place = at - 1;
    }
    english.copyWithin(place + 1, place, at)[place] = piece;
  }
  return { written, english };
}
