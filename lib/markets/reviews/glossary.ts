import { expand, foldAccents } from "./forms.ts";

const KINDS = ["words", "nouns", "adjectives", "verbs"] as const;
type Kind = (typeof KINDS)[number];

/** A language's data file. Lists are written with commas, and each kind of word maps English to the language's words. */
export interface LanguageFile extends Record<Kind, Record<string, string>> {
  /** "Habitación pequeña" for "small room". */
  adjectivesFollow?: boolean;
  /** "Funktioniert nicht" for "doesn't work". */
  negatorsFollow?: boolean;
  /** Words that mean something else before an adjective: "zu klein", "poco limpio". */
  beforeAdjectives: Record<string, string>;
  /** What may stand between the parts of a compound. Without it, compounds are not split. */
  compoundJoins?: string[];
  /** These turn an adjective round: "unsauber". */
  negatingPrefixes: string;
  /** From an English ending to the language's own, without accents. They guess at words that are not listed. */
  cognates: Record<string, string>;
  /** Words that an apostrophe joins to the next. */
  elisions?: string;
  /** Letters that count as others where a word is not found as it is written. */
  respellings?: Record<string, string>;
  /** For each kind, from a listed word's longest ending to those of its other forms. In "ge~t", ~ is the stem. */
  endings: Partial<Record<Kind, Record<string, string>>>;
  fillers: string;
  replies: string;
}

export interface Entry {
  english: string;
  kind: Kind;
}

interface Word extends Entry {
  /** The form in which it is listed. */
  lemma: string;
}

export const listed = (list = ""): string[] => (list === "" ? [] : list.split(/, ?/));

const SHORTEST_COGNATE = 8;
const SHORTEST_COMPOUND = 7;
const LONGEST_COMPOUND = 40;
const SHORTEST_TAIL = 3;
/** A shorter tail after an unknown head is mostly chance, as "Eis" is in "Hinweis". */
const SHORTEST_LONE_TAIL = 5;

function formsOf(lemma: string, endings: Map<string, string[]>): string[] {
  for (let cut = Math.min(1, lemma.length); cut <= lemma.length; cut++) {
    const others = endings.get(lemma.slice(cut));
    if (!others) continue;
    const stem = lemma.slice(0, cut);
    return others.map((ending) => (ending.includes("~") ? ending.replace("~", stem) : stem + ending));
  }
  return [];
}

/** Looks up the English for a language's words, in any of their forms, and for its phrases. */
export class Glossary {
  readonly file: LanguageFile;
  private readonly exact = new Map<string, Word>();
  private readonly loose = new Map<string, Word>();
  /** By their words' lemmas. A phrase's beginnings are there too, with no entry. */
  private readonly phrases = new Map<string, Entry | undefined>();
  private readonly prefixes: string[];
  private readonly cognates: [own: string, english: string][];
  private readonly elision: RegExp | undefined;
  private readonly respelt: RegExp | undefined;

  constructor(file: LanguageFile) {
    this.file = file;
    this.prefixes = listed(file.negatingPrefixes);
    this.cognates = Object.entries(file.cognates).flatMap(([english, list]) =>
      listed(list).map((own): [string, string] => [own, english]),
    );
    const { elisions, respellings } = file;
    if (elisions) this.elision = new RegExp(`(?<=(?<!\\p{L})(?:${listed(elisions).join("|")}))['’‘\`´]`, "giu");
    if (respellings) this.respelt = new RegExp(Object.keys(respellings).join("|"), "g");

    const entries = KINDS.flatMap((kind) =>
      Object.entries(file[kind]).flatMap(([english, list]) =>
        expand(listed(list)).map((phrase) => ({ english, kind, lemma: phrase.replace(/['-]/g, " ").trim() })),
      ),
    );
    const words = entries.filter(({ lemma }) => !lemma.includes(" "));
    // A word that is listed comes before one that only looks like a form of another.
    for (const word of words) this.add(word.lemma, word);
    for (const kind of KINDS) {
      const endings = new Map(Object.entries(file.endings[kind] ?? {}).map(([own, others]) => [own, listed(others)]));
      for (const word of words)
        if (word.kind === kind) for (const form of formsOf(word.lemma, endings)) this.add(form, word);
    }
    for (const entry of entries) if (entry.lemma.includes(" ")) this.addPhrase(entry.lemma.split(" "), entry);
  }

  /** The text with its elided words set apart, and every character in its place. */
  separate(text: string): string {
    return this.elision ? text.replace(this.elision, " ") : text;
  }

  /** `written` is in lower case. */
  find(written: string): Word | undefined {
    return this.exact.get(written) ?? this.loose.get(this.loosen(written));
  }

  /** The share of some words that are this language's. */
  shareKnown(words: readonly string[]): number {
    const parts = this.separate(words.join(" ")).split(" ");
    return parts.filter((word) => this.find(word) ?? this.findByParts(word)).length / parts.length;
  }

  lemmaOf(written: string): string {
    return this.find(written)?.lemma ?? this.loosen(written);
  }

  /** The longest phrase that starts at a word and ends before `limit`, with its length. */
  phraseAt(lemmas: readonly string[], start: number, limit: number): [Entry, number] | undefined {
    let found: [Entry, number] | undefined;
    let key = lemmas[start];
    for (let end = start + 1; end < limit && this.phrases.has(key); end++) {
      key += ` ${lemmas[end]}`;
      const entry = this.phrases.get(key);
      if (entry) found = [entry, end - start + 1];
    }
    return found;
  }

  /** Reads a word that is not listed by its parts, as "unsauber" and "Frühstücksbuffet". */
  findByParts(written: string): Entry | undefined {
    for (const prefix of this.prefixes) {
      const rest = written.startsWith(prefix) ? written.slice(prefix.length) : "";
      const denied = rest.length >= SHORTEST_LONE_TAIL ? this.find(rest) : undefined;
      if (denied?.kind === "adjectives") return { english: `not ${denied.english}`, kind: denied.kind };
    }
    return this.findCompound(written);
  }

  /** How a long word might be spelt in English: "inconsistente" as "inconsistent". */
  cognatesOf(written: string): string[] {
    if (written.length < SHORTEST_COGNATE) return [];
    const plain = foldAccents(written);
    return this.cognates.flatMap(([own, english]) =>
      plain.endsWith(own) ? plain.slice(0, -own.length) + english : [],
    );
  }

  private findCompound(written: string): Entry | undefined {
    const { compoundJoins } = this.file;
    if (!compoundJoins || written.length < SHORTEST_COMPOUND || written.length > LONGEST_COMPOUND) return undefined;
    let lone: Entry | undefined;
    for (let cut = 2; cut <= written.length - SHORTEST_TAIL; cut++) {
      const tail = this.find(written.slice(cut));
      if (!tail || tail.kind === "words") continue;
      for (const join of compoundJoins) {
        const head = written.endsWith(join, cut) ? this.find(written.slice(0, cut - join.length)) : undefined;
        if (head) return { english: `${head.english} ${tail.english}`, kind: tail.kind };
      }
      if (tail.kind === "nouns" && cut > 2 && written.length - cut >= SHORTEST_LONE_TAIL) lone ??= tail;
    }
    return lone;
  }

  /** People leave accents out, and draw words out: "buenisimoooo". */
  private loosen(written: string): string {
    const plain = (/^[a-z]*$/.test(written) ? written : foldAccents(written)).replace(/(.)\1\1+/g, "$1");
    return this.respelt ? plain.replace(this.respelt, (letters) => this.file.respellings?.[letters] ?? "") : plain;
  }

  private add(form: string, word: Word): void {
    if (!this.exact.has(form)) this.exact.set(form, word);
    const loose = this.loosen(form);
    if (!this.loose.has(loose)) this.loose.set(loose, word);
  }

  private addPhrase(words: string[], entry: Entry): void {
    const lemmas = words.map((word) => this.lemmaOf(word));
    for (let length = 1; length <= lemmas.length; length++) {
      const key = lemmas.slice(0, length).join(" ");
      this.phrases.set(key, this.phrases.get(key) ?? (length === lemmas.length ? entry : undefined));
    }
  }
}
