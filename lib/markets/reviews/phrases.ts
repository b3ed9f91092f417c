import { doubled, SPACE, type Tokeniser } from "./tokeniser.ts";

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

interface Node {
  next: Map<number, Node> | undefined;
  meanings: Required<Meaning>[];
  /** Whether punctuation may stand before this word, because some does in the phrase as it was given. */
  afterMark: boolean;
}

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
  private readonly roots: (Node | undefined)[] = [];
  private readonly path: Node[] = [];
  /** These count tokens from the first text ever read, so that nothing needs clearing between texts. */
  private readonly hiddenUntil: number[] = [];
  private readonly groupUntil: number[] = [];
  private readonly groupFrom: number[] = [];
  private tokensRead = 0;

  constructor(tokens: Tokeniser) {
    this.tokens = tokens;
  }

  add(phrase: string, { target, group = NO_GROUP, cancels = false, polarity = 0, hint = false }: Meaning): void {
    let node: Node | undefined;
    for (const [index, word] of this.tokens.intern(phrase).entries()) {
      while (this.roots.length <= word) this.roots.push(undefined);
      const child = (node ? node.next?.get(word) : this.roots[word]) ?? {
        next: undefined,
        meanings: [],
        afterMark: false,
      };
      child.afterMark ||= this.tokens.gaps[index] !== SPACE;
      if (node) node.next = (node.next ?? new Map()).set(word, child);
      else this.roots[word] = child;
      node = child;
    }
    if (!node) return;
    while (this.hiddenUntil.length <= target) this.hiddenUntil.push(0);
    while (this.groupUntil.length <= group) this.groupFrom[this.groupUntil.push(0) - 1] = 0;
    const same = node.meanings.find((meaning) => meaning.target === target && meaning.cancels === cancels);
    if (same) {
      same.polarity ||= polarity;
      same.hint &&= hint;
    } else node.meanings[cancels ? "unshift" : "push"]({ target, group, cancels, polarity, hint });
  }

  match(): void {
    const { words, gaps, count } = this.tokens;
    const { roots, path } = this;
    this.count = 0;
    for (let start = 0; start < count; start++) {
      let node = words[start] < roots.length ? roots[words[start]] : undefined;
      let length = 0;
      while (node) {
        path[length++] = node;
        const at = start + length;
        node = at < count ? node.next?.get(words[at]) : undefined;
        if (node && gaps[at] !== SPACE && !node.afterMark) break;
      }
      for (; length > 0; length--) {
        for (const meaning of path[length - 1].meanings) this.take(meaning, start, start + length);
      }
    }
    this.tokensRead += count;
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
