import stem from "wink-porter2-stemmer";
import { STOP_WORD_LANGUAGES, stopWords } from "../../core/words.ts";

const STOP_WORDS = new Map(
  STOP_WORD_LANGUAGES.map((language) => [
    language,
    stopWords(language, "plain", "weak", "leading", "trailing", "common"),
  ]),
);

/** Addresses, paths, dotted names, calls, assignments and ticket numbers. */
const NOT_PROSE = /[_@\\=<>{}`]|:\/\/|\p{Ll}[.:#]\p{Ll}|\p{L}\((?!s\))|^\W*\/|\/.*\/|^--?\p{L}|\p{Lu}{2}-\d{3}/u;
const WORD = /[\p{L}\p{M}\d]+(?:['’]\p{L}+)?/gu;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Thai}\u3040-\u30ff]/u;
const SENTENCE_END = /[\p{L}\d)"”%][.!?…]["”)]?$|[。！？|]$/u;
/** "TV" is a word; "x", "id" and "v2" are not. */
const NO_WORD = /\d|^.$|^.[a-z]$/u;
/** "5G", "4K", "B2B" and "PS5" are names; "9AM", "8GB" and "V2" are measures. */
const NAME_WITH_DIGIT = /^(?:\d(?![AP]M|[KMGT]B|[MXL]$)[A-Z]{1,2}|(?![VQ]\d)[A-Z]{1,3}\d[A-Z]?)$/;
/** "Booking.com" and "Node.js", and not "setup.py". */
const DOTTED_NAME = /^[("“]?((?:\p{Lu}\p{L}+\.(?:js|NET)|\p{L}{2,}\.(?:com|ai|io)))(?:['’]s)?[)"”.,:;!?]*$/u;
const LONGEST_WORD = 30;
const HUMP = /\p{Ll}\p{Lu}/gu;

/** The words with a capital inside them that pages use in code. */
export function identifiersIn(code: Iterable<string>): Set<string> {
  const words = new Set<string>();
  for (const text of code) for (const word of text.match(WORD) ?? []) if (word.search(HUMP) >= 0) words.add(word);
  return words;
}

/** "PlayStation", "iPhone" and "macOS" could be names; "getValue" and "BaseRichBolt" only code. */
const looksLikeCode = (word: string): boolean =>
  (word.match(HUMP)?.length ?? 0) > 1 || /^\p{Ll}{2,}\p{Lu}\p{Ll}/u.test(word);

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

function wordsIn(token: string): string[] {
  if (/^[a-z]+$/i.test(token)) return [token];
  if (UNSPACED_SCRIPT.test(token)) {
    const words = (token.match(/[\p{L}\p{M}]{1,200}/gu) ?? []).flatMap((run) => [...segmenter.segment(run)]);
    return words.map(({ segment }) => segment);
  }
  if (token.length > 3 * LONGEST_WORD || /\p{Sc}/u.test(token)) return [];
  if (NOT_PROSE.test(token)) return DOTTED_NAME.exec(token)?.slice(1) ?? [];
  // "Wi-Fi" is "WiFi" and "e-bike" is not "bike".
  return token.replace(/(?<=^\W*(?:e|wi))-/i, "").match(WORD) ?? [];
}

/** The text between two spaces, read once however often it occurs. */
interface Token {
  number: number;
  terms: number[];
  /** How each term is written here. */
  forms: string[];
  endsSentence: boolean;
}

/** Numbers the terms of both sites. */
export class Vocabulary {
  readonly tokens: Token[] = [];
  readonly #terms = new Map<string, number>();
  readonly #tokens = new Map<string, Map<string, Token>>();
  readonly #stems = new Map<string, string>();

  readonly #identifiers: Set<string>;

  constructor(identifiers: Set<string>) {
    this.#identifiers = identifiers;
  }

  get size(): number {
    return this.#terms.size;
  }

  /** Reads tokens by the stop words of one language, and always by those of English. */
  reader(pageLanguage = "en"): (text: string) => Token {
    const language = STOP_WORDS.has(pageLanguage) ? pageLanguage : "en";
    const tokens = this.#tokens.get(language) ?? new Map<string, Token>();
    this.#tokens.set(language, tokens);
    return (text) => {
      let token = tokens.get(text);
      if (!token) {
        token = this.#read(text, language);
        tokens.set(text, token);
      }
      return token;
    };
  }

  termsOf(text: string): number[] {
    const read = this.reader();
    // A known mark is kept in lower case, and "5g" would be no word.
    return text
      .split(/\s+/)
      .flatMap((token) => read(/^\w{2,5}$/.test(token) && /\d/.test(token) ? token.toUpperCase() : token).terms);
  }

  #read(text: string, language: string): Token {
    const token: Token = {
      number: this.tokens.length,
      terms: [],
      forms: [],
      endsSentence: SENTENCE_END.test(text.slice(-4)),
    };
    this.tokens.push(token);
    for (const written of wordsIn(text)) {
      const form = written.replace(/^(?:[cdjlmnst]|qu|[a-z]{1,2}ll)['’](?=\p{L}{3})|['’](?:s|t|d|m|ll|re|ve)$/giu, "");
      const word = form.toLowerCase();
      if ((NO_WORD.test(form) && !NAME_WITH_DIGIT.test(form)) || word.length > LONGEST_WORD) continue;
      if (looksLikeCode(form) || this.#identifiers.has(form)) continue;
      if (STOP_WORDS.get("en")?.has(word) || STOP_WORDS.get(language)?.has(word)) continue;
      const root = this.#stems.get(word) ?? (/^[a-z]+$/.test(word) ? stem(word) : word);
      this.#stems.set(word, root);
      if (!this.#terms.has(root)) this.#terms.set(root, this.#terms.size);
      token.terms.push(this.#terms.get(root) as number);
      token.forms.push(form);
    }
    return token;
  }
}
