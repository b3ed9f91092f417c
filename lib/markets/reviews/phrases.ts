import { doubled, SPACE, type Tokeniser } from "./tokeniser.ts";
import { hashOfPair, PairFilter, UNKNOWN, WordTable } from "./word-table.ts";

/** What a phrase stands for. */
export interface Meaning {
  target: number;
  /** Within a group, a phrase inside a longer one doesn't count. */
  group?: number;
  /** The phrase hides the target's other phrases inside it, as "pool table" hides "pool". */
  cancels?: boolean;
  /** The opinion that the phrase itself holds, as "overpriced" does. */
  polarity?: number;
  /** The phrase counts only where an opinion stands near it. */
  hint?: boolean;
}

/** Phrases form a tree. A node is a number, and 0 stands for none. */
const ROOT = 0;
/** `OPENS` is 1, so that the answer of `mayHold` masks it with no branch. */
const [OPENS, ALONE] = [1, 2];
const NO_GROUP = -1;

/** Finds every known phrase in a tokenised text. Its arrays are reused, so they hold only the latest matches. */
export class PhraseMatcher {
  count = 0;
  targets = new Int32Array(64);
  /** The first token of each match, and the one after its last. */
  starts = new Int32Array(64);
  ends = new Int32Array(64);
  polarities = new Int8Array(64);
  hints = new Uint8Array(64);

  private readonly tokens: Tokeniser;
  private readonly edges = new WordTable();
  /** By word: the node of the phrases that it starts. */
  private roots = new Int32Array(256);
  /** By word: whether it `OPENS` longer phrases, and whether it is one `ALONE`. */
  private uses = new Uint8Array(256);
  /** Each longer phrase's first two words. */
  private readonly openings = new PairFilter();
  /** By node: what ends there, and whether punctuation may stand before its word, as some does in the given phrase. */
  private readonly meanings: (Required<Meaning>[] | undefined)[] = [undefined];
  private readonly afterMark = [false];
  private readonly path: number[] = [];
  /** These count tokens from the first text ever read, so that nothing needs clearing between texts. */
  private readonly hiddenUntil: number[] = [];
  private readonly groupUntil: number[] = [];
  private readonly groupFrom: number[] = [];
  private tokensRead = 0;

  constructor(tokens: Tokeniser) {
    this.tokens = tokens;
  }

  add(phrase: string, { target, group = NO_GROUP, cancels = false, polarity = 0, hint = false }: Meaning): void {
    const node = this.addPath(phrase);
    if (node === ROOT) return;
    const meanings = this.meanings[node] ?? [];
    this.meanings[node] = meanings;
    while (this.hiddenUntil.length <= target) this.hiddenUntil.push(0);
    while (this.groupUntil.length <= group) this.groupFrom[this.groupUntil.push(0) - 1] = 0;
    const same = meanings.find((meaning) => meaning.target === target && meaning.cancels === cancels);
    if (same) {
      same.polarity ||= polarity;
      same.hint &&= hint;
    } else meanings[cancels ? "unshift" : "push"]({ target, group, cancels, polarity, hint });
  }

  match(): void {
    const { words, count } = this.tokens;
    const { openings, uses } = this;
    this.count = 0;
    for (let start = 0; start < count; start++) {
      const word = words[start];
      const next = start + 1 < count ? words[start + 1] : UNKNOWN;
      if (word < uses.length && uses[word] & (ALONE | openings.mayHold(word, next))) this.matchFrom(start);
    }
    this.tokensRead += count;
  }

  private matchFrom(start: number): void {
    const { words, gaps, count } = this.tokens;
    const { roots, path } = this;
    let node = words[start] < roots.length ? roots[words[start]] : ROOT;
    let length = 0;
    while (node !== ROOT) {
      path[length++] = node;
      const at = start + length;
      if (at === count) break;
      node = this.edges.find(hashOfPair(node, words[at]), words[at]);
      if (gaps[at] !== SPACE && !this.afterMark[node]) break;
    }
    for (; length > 0; length--) {
      const meanings = this.meanings[path[length - 1]];
      if (meanings) for (const meaning of meanings) this.take(meaning, start, start + length);
    }
  }

  private addPath(phrase: string): number {
    const { tokens, edges } = this;
    tokens.read(phrase, true);
    let node = ROOT;
    for (let at = 0; at < tokens.count; at++) {
      const word = tokens.words[at];
      if (word >= this.roots.length) [this.roots, this.uses] = [doubled(this.roots, word), doubled(this.uses, word)];
      const hash = hashOfPair(node, word);
      node = edges.find(hash, word) || edges.add(hash, word, "");
      if (node === this.meanings.length) this.meanings.push(undefined);
      this.afterMark[node] ||= tokens.gaps[at] !== SPACE;
      if (at === 0) {
        this.roots[word] = node;
        this.uses[word] |= tokens.count > 1 ? OPENS : ALONE;
      }
    }
    if (tokens.count > 1) this.openings.add(tokens.words[0], tokens.words[1]);
    return node;
  }

  private take({ target, group, cancels, polarity, hint }: Required<Meaning>, start: number, end: number): void {
    const from = this.tokensRead + start;
    const until = this.tokensRead + end;
    if (until <= this.hiddenUntil[target]) return;
    if (group !== NO_GROUP && !cancels) {
      const samePhrase = from === this.groupFrom[group] && until === this.groupUntil[group];
      if (until <= this.groupUntil[group] && !samePhrase) return;
      this.groupFrom[group] = from;
      this.groupUntil[group] = until;
    }
    this.hiddenUntil[target] = until;
    if (cancels) return;
    const index = this.count++;
    if (index === this.targets.length) {
      this.targets = doubled(this.targets);
      this.starts = doubled(this.starts);
      this.ends = doubled(this.ends);
      this.polarities = doubled(this.polarities);
      this.hints = doubled(this.hints);
    }
    this.targets[index] = target;
    this.starts[index] = start;
    this.ends[index] = end;
    this.polarities[index] = polarity;
    this.hints[index] = Number(hint);
  }
}
