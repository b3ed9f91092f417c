import { TOKEN_DIMENSIONS } from "../../../core/language-model.ts";
import { openSnapshot, packSnapshot } from "../../../core/snapshot.ts";
import type { FoundTheme } from "../../reviews/themes/find-themes.ts";

/*
 * Two more files stand beside each shard of a history, and have the same reviews:
 *
 *   remarks/N    review ─▶ its clauses (side, theme, which sentence)
 *   meanings/N   review ─▶ the same clauses' vectors, which only a search by meaning reads
 *
 * `themes` has the themes' centres, which only the next build reads.
 */

export type ThemeFileName = "themes" | `${"remarks" | "meanings"}/${number}`;

export type StoredTheme = Omit<FoundTheme, "centre">;

export const NO_THEME = -1;

export type RemarkShard = {
  starts: Uint32Array;
  /** A position among the summary's themes, or NO_THEME. */
  themes: Int16Array;
  signs: Int16Array;
  /** Among the review's sentences. */
  lines: Uint16Array;
  /** How well it shows its theme, up to 255. */
  clarities: Uint8Array;
};

/** A review has a vector for each of its remarks, or none. */
export type MeaningShard = { starts: Uint32Array; vectors: Uint8Array };

const REMARKS = { kind: "remarks of reviews", version: 1 };
const MEANINGS = { kind: "meanings of remarks", version: 1 };
const THEMES = { kind: "list of themes", version: 1 };

export const packRemarks = (shard: RemarkShard): Uint8Array => packSnapshot(REMARKS, {}, shard);
export const openRemarks = (bytes: Uint8Array): RemarkShard =>
  openSnapshot<object, RemarkShard>(REMARKS, bytes).sections;

export const packMeanings = (shard: MeaningShard): Uint8Array => packSnapshot(MEANINGS, {}, shard);
export const openMeanings = (bytes: Uint8Array): MeaningShard =>
  openSnapshot<object, MeaningShard>(MEANINGS, bytes).sections;

export const vectorAt = ({ buffer, byteOffset }: Uint8Array, at: number): Int8Array =>
  new Int8Array(buffer, byteOffset + at * TOKEN_DIMENSIONS, TOKEN_DIMENSIONS);

export function packThemes(themes: readonly FoundTheme[], reader: string): Uint8Array {
  const centres = Uint8Array.from(themes.flatMap(({ centre = [] }) => [...centre]));
  return packSnapshot(THEMES, { reader, themes: themes.map(({ centre, ...theme }) => theme) }, { centres });
}

/** One reader's vectors mean nothing to another. */
export function openThemes(bytes: Uint8Array, reader: string): FoundTheme[] {
  type Header = { reader: string; themes: StoredTheme[] };
  const { header, sections } = openSnapshot<Header, { centres: Uint8Array }>(THEMES, bytes);
  if (header.reader !== reader) return header.themes;
  return header.themes.map((theme, at) => ({ ...theme, centre: vectorAt(sections.centres, at) }));
}
