import { eld } from "eld/extrasmall";
import english from "./data/english.json" with { type: "json" };
import functionWords from "./data/function-words.json" with { type: "json" };
import { inflections } from "./forms.ts";
import { gloss, writtenWords } from "./gloss.ts";
import type { Glossary } from "./glossary.ts";
import { glossaryOf } from "./languages.ts";
import { PhraseMatcher } from "./phrases.ts";
import type { ReviewSpec } from "./spec.ts";
import { SPACE, Tokeniser } from "./tokeniser.ts";
import { UNKNOWN } from "./word-table.ts";

export interface Language {
  /** From ISO 639-1, or "und". */
  code: string;
  read: boolean;
}

const ENGLISH: Language = { code: "en", read: true };
const WORDLESS: Language = { code: "und", read: true };
const UNTOLD: Language = { code: "und", read: false };

/** "Service" and "hotel" are no sign of any language. */
const [FOREIGN, INTERNATIONAL, WORD, GRAMMAR] = [0, 1, 2, 3];

/** A text is plainly in a language that knows this share of its words, and English if the second are its grammar. */
const PLAINLY_KNOWN = 0.66;
const ENGLISH_GRAMMAR = 0.2;
/** The detector errs on a few words, so its runners-up count too, by how many of the words each one knows. */
const RUNNER_UP = 0.6;
const KNOWN_WORDS = 0.6;
/** What a language that we have no words for is taken to know. */
const PRESUMED_KNOWN = 0.4;
/** With fewer of its words, a text only looks like a language: Amharic in Latin letters is told as French. */
const LEAST_KNOWN = 0.3;
const MOST_WORDS_TOLD = 14;

/**
 * Fills a tokeniser with a text's English: its own words, or a gloss of them. So one grammar, one lexicon and one set
 * of vocabularies serve every language. Each token keeps its place in the text, which is what gets quoted.
 */
export class Interpreter {
  private readonly tokens: Tokeniser;
  /** For each word that the tokeniser knew before any market's, what sign of English it is. */
  private readonly englishness: Uint8Array;
  /** The market's own words, which may be in any language. */
  private readonly ownWords: PhraseMatcher;
  private readonly glosses = new Map<string, number[]>();
  /** Cuts up glosses, while `tokens` is busy with the review. */
  private readonly scratch: Tokeniser;

  constructor(tokens: Tokeniser, spec: ReviewSpec) {
    this.tokens = tokens;
    this.scratch = new Tokeniser(tokens.table);
    const foreign = english.foreignWords.flatMap((word) => tokens.intern(word));
    const international = english.internationalWords.flatMap((word) => tokens.intern(word));
    this.englishness = new Uint8Array(tokens.table.size).fill(WORD);
    for (const id of [UNKNOWN, ...foreign]) this.englishness[id] = FOREIGN;
    for (const word of functionWords) {
      if (!english.sharedWords.includes(word)) this.englishness[tokens.intern(word)[0]] = GRAMMAR;
    }
    for (const id of international) this.englishness[id] = INTERNATIONAL;
    this.ownWords = new PhraseMatcher(tokens);
    for (const { own, values } of spec.features) {
      const phrases = [...own, ...values.flatMap(({ source, match }) => (source === "vocabulary" ? [] : match))];
      for (const phrase of phrases.flatMap(inflections)) this.ownWords.add(phrase, { target: 0 });
    }
  }

  read(text: string, addWords = false): Language {
    this.tokens.read(text, addWords);
    const language = this.tell();
    const glossary = glossaryOf(language.code);
    if (glossary) this.translate(text, glossary, addWords);
    return language;
  }

  private tell(): Language {
    const { englishness, tokens } = this;
    const { words, count } = tokens;
    let anyWord = false;
    let all = 0;
    let known = 0;
    let grammar = 0;
    for (let at = 0; at < count; at++) {
      const sign = words[at] < englishness.length ? englishness[words[at]] : FOREIGN;
      if (sign === GRAMMAR) grammar++;
      else if (!isLetter(tokens.initialOf(at))) continue;
      anyWord = true;
      if (sign !== INTERNATIONAL) all++;
      if (sign >= WORD) known++;
    }
    if (!anyWord) return WORDLESS;
    const plain = known >= all * PLAINLY_KNOWN || (grammar > 0 && grammar >= all * ENGLISH_GRAMMAR && known * 2 >= all);
    return plain ? ENGLISH : this.detect(known / all);
  }

  private detect(englishShare: number): Language {
    const { text, ends, count } = this.tokens;
    const result = eld.detect(text.slice(0, ends[Math.min(count, MOST_WORDS_TOLD) - 1]));
    const words = writtenWords(this.tokens, MOST_WORDS_TOLD).filter((word) => isLetter(word.charCodeAt(0)));
    if ((glossaryOf(result.language)?.shareKnown(words) ?? 0) >= PLAINLY_KNOWN)
      return { code: result.language, read: true };
    const scores = result.getScores();
    const top = scores[result.language] ?? 1;
    let best = { code: "en", merit: (scores.en ?? 0) / top + KNOWN_WORDS * englishShare, known: englishShare };
    // The scores come in falling order.
    for (const code in scores) {
      const score = scores[code];
      if (score < top * RUNNER_UP || score / top + KNOWN_WORDS <= best.merit) break;
      if (code === "en") continue;
      const glossary = glossaryOf(code);
      const known = glossary ? glossary.shareKnown(words) : PRESUMED_KNOWN;
      const merit = score / top + KNOWN_WORDS * known;
      if (merit > best.merit) best = { code, merit, known };
    }
    const read = best.code === "en" || glossaryOf(best.code) !== undefined;
    const reliable = best.code === result.language && result.isReliable();
    return (read ? best.known >= LEAST_KNOWN : reliable) ? { code: best.code, read } : UNTOLD;
  }

  private translate(text: string, glossary: Glossary, addWords: boolean): void {
    const { tokens, ownWords } = this;
    tokens.read(glossary.separate(text), addWords);
    const { written, english } = gloss(tokens, glossary);
    ownWords.match();
    const [words, starts, ends] = [tokens.words, tokens.starts, tokens.ends].map((all) => all.slice(0, tokens.count));
    const gaps = tokens.gaps.slice(0, tokens.count);
    const ownAt = new Map<number, number>();
    for (let match = 0; match < ownWords.count; match++) ownAt.set(ownWords.starts[match], ownWords.ends[match]);

    tokens.startGloss(text);
    let gap = SPACE;
    for (const [at, { start, end, entry }] of english.entries()) {
      const place = written[at];
      const ids = entry
        ? [...this.idsOf(entry.english, addWords)]
        : [this.unlisted(text.slice(starts[start], ends[start]), words[start], glossary)];
      for (let token = start; token < end; token++) {
        const ownEnd = ownAt.get(token) ?? 0;
        if (ownEnd > token + 1 || (ownEnd > 0 && !ids.includes(words[token])))
          ids.push(...words.subarray(token, ownEnd));
      }
      gap = Math.max(gap, gaps[place.start]);
      for (const id of ids) {
        tokens.push(id, gap, starts[place.start], ends[place.end - 1]);
        gap = SPACE;
      }
    }
  }

  /** A word that the glossary lacks may be a loan or have a cognate. With an accent it is no loan: "passé", "hâte". */
  private unlisted(written: string, id: number, glossary: Glossary): number {
    if (this.englishness[id] > FOREIGN) return isLetter(written.charCodeAt(0)) && /[^ -~]/.test(written) ? UNKNOWN : id;
    for (const cognate of glossary.cognatesOf(written.toLowerCase())) {
      this.scratch.read(cognate);
      if (this.englishness[this.scratch.words[0]] > FOREIGN) return this.scratch.words[0];
    }
    return id;
  }

  private idsOf(phrase: string, addWords: boolean): number[] {
    let ids = this.glosses.get(phrase);
    if (!ids) {
      this.scratch.read(phrase, addWords);
      ids = Array.from(this.scratch.words.subarray(0, this.scratch.count));
      this.glosses.set(phrase, ids);
    }
    return ids;
  }
}

/** Of a token's first character: numbers, emoji, typed faces and signs belong to no language. */
const isLetter = (code: number): boolean =>
  code >= 65 && !(code >= 0xa3 && code <= 0xa5) && !(code >= 0x2000 && code < 0x2c00) && (code & 0xfc00) !== 0xdc00;
