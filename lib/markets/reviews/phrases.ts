import { unaccented } from "../../core/words.ts";

export interface Word {
  /** In lower case, without accents or apostrophes. */
  word: string;
  start: number;
  end: number;
}

/** In a script without spaces, each character counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}$€£₹¥&]|(?:(?![\u0e00-\u0e7f\u3040-\u9fff])[\p{L}\p{N}\p{M}]|(?<=\p{L})['’](?=\p{L}))+/gu;

export function splitWords(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: written, index }) => {
    const lower = written.toLowerCase();
    return {
      word: /^[a-z]+$/.test(lower) ? lower : unaccented(lower).replace(/['’]/g, ""),
      start: index,
      end: index + written.length,
    };
  });
}

export interface Meaning {
  target: number;
  /** Among the targets of one group, a phrase inside a longer one is not heard. */
  group?: number;
  /** The phrase holds one of the target's, but means something else. */
  cancels?: boolean;
}

export interface Match {
  target: number;
  start: number;
  end: number;
}

interface TrieNode {
  next?: Map<string, TrieNode>;
  meanings: Meaning[];
  /** Whether punctuation may stand before its word, as some does in the given phrase. */
  afterMark: boolean;
}

const hasMark = (text: string, words: Word[], at: number): boolean =>
  at > 0 && /[,;:()[\]|–—•!?.\n，。！？]| - /.test(text.slice(words[at - 1].end, words[at].start));

/** Finds listed phrases in a text as whole words, whatever their case, accents or hyphens. */
export class PhraseMatcher {
  readonly #root: TrieNode = { meanings: [], afterMark: false };

  add(phrase: string, meaning: Meaning): void {
    const words = splitWords(phrase);
    let node = this.#root;
    for (const [at, { word }] of words.entries()) {
      node.next ??= new Map();
      const child = node.next.get(word) ?? { meanings: [], afterMark: false };
      node.next.set(word, child);
      child.afterMark ||= hasMark(phrase, words, at);
      node = child;
    }
    // Of two meanings of one phrase, the one that cancels is taken first.
    node.meanings[meaning.cancels ? "unshift" : "push"](meaning);
  }

  /** From left to right, and the longest first. */
  match(text: string, words = this.#root.next ? splitWords(text) : []): Match[] {
    const matches: Match[] = [];
    const hiddenUntil = new Map<number, number>();
    const lastOfGroup = new Map<number, Match>();
    for (let first = 0; first < words.length; first++) {
      const { word, start } = words[first];
      if (!this.#root.next?.has(word)) continue;
      for (const { end, meanings } of this.#phrasesFrom(text, words, first).reverse()) {
        for (const { target, group, cancels } of meanings) {
          const last = group === undefined ? undefined : lastOfGroup.get(group);
          const isInsideOther = last && end <= last.end && (start > last.start || end < last.end);
          if (end <= (hiddenUntil.get(target) ?? 0) || isInsideOther) continue;
          hiddenUntil.set(target, end);
          if (cancels) continue;
          matches.push({ target, start, end });
          if (group !== undefined) lastOfGroup.set(group, { target, start, end });
        }
      }
    }
    return matches;
  }

  #phrasesFrom(text: string, words: Word[], first: number): { end: number; meanings: Meaning[] }[] {
    const found = [];
    let node: TrieNode | undefined = this.#root;
    for (let at = first; at < words.length; at++) {
      node = node.next?.get(words[at].word);
      if (!node || (at > first && !node.afterMark && hasMark(text, words, at))) break;
      found.push({ end: words[at].end, meanings: node.meanings });
    }
    return found;
  }
}
