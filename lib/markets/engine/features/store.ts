import { InputError } from "../../../core/errors.ts";
import { sum } from "../../../core/sums.ts";
import { namedFiles } from "../../market-file/files.ts";
import { Numbers, storeNumbers } from "../columns/numbers.ts";
import { codesUpTo } from "../columns/sections.ts";
import { storeDictionary } from "../columns/strings.ts";
import type { CategoricalCells, MarketInput, OpinionCells } from "../input.ts";
import type { FeatureHeader, FeatureSections } from "./feature.ts";
import { lowerMedian } from "./scalar.ts";
import { smoothedOpinion } from "./scales.ts";

export interface StoredFeature {
  header: FeatureHeader;
  sections: FeatureSections;
}

function storeOpinion(name: string, { mentions, positive }: OpinionCells, input: MarketInput): StoredFeature {
  const allMentions = sum(mentions);
  const marketShare = allMentions > 0 ? sum(positive) / allMentions : 0.5;
  const plain = input.definition.opinions === "paper";
  const opinions = new Float64Array(mentions).map((mentioned, row) => {
    if (mentioned === 0) return Number.NaN;
    if (plain) return positive[row] / Math.max(mentioned, input.reviewCounts?.[row] ?? 0);
    return smoothedOpinion(positive[row], mentioned, marketShare);
  });
  return {
    header: { name, estimate: plain ? 0 : smoothedOpinion(0, 0, marketShare) },
    sections: { ...storeNumbers(opinions), mentions, positive },
  };
}

function storeSet(name: string, cells: CategoricalCells): StoredFeature {
  // A value that no item has must not count among "all its values in the market".
  const used = [...new Set(cells.codes)].sort((a, b) => a - b);
  const { strings, codes } = storeDictionary(used.map((code) => cells.values[code]));
  const renumbered = new Uint32Array(cells.values.length);
  for (const [at, code] of used.entries()) renumbered[code] = codes[at];

  const holders = new Uint32Array(strings.offsets.length - 1);
  const lastHolder = new Int32Array(holders.length).fill(-1);
  const starts = new Uint32Array(cells.starts.length);
  const entries = codesUpTo(holders.length, cells.codes.length);
  let single = true;
  let end = 0;
  for (let row = 0; row < starts.length - 1; row++) {
    for (let at = cells.starts[row]; at < cells.starts[row + 1]; at++) {
      const code = renumbered[cells.codes[at]];
      if (lastHolder[code] === row) continue;
      lastHolder[code] = row;
      holders[code]++;
      entries[end++] = code;
    }
    starts[row + 1] = end;
    if (end - starts[row] > 1) {
      single = false;
      entries.subarray(starts[row], end).sort();
    }
  }
  return { header: { name, single }, sections: { ...strings, holders, starts, entries: entries.subarray(0, end) } };
}

export function storeFeature(name: string, input: MarketInput): StoredFeature {
  const definition = input.definition.features[name];
  const cells = input.cells.get(name);
  if (cells?.type !== definition.type) throw new Error(`The input lacks ${definition.type} cells for "${name}".`);
  if (cells.type === "opinion") return storeOpinion(name, cells, input);
  if (cells.type === "categorical") return storeSet(name, cells);
  if (cells.type === "binary") return { header: { name, estimate: 0 }, sections: storeNumbers(cells.flags) };

  const sections = storeNumbers(
    cells.type === "numeric" ? cells.numbers : new Float64Array(cells.positions).map((level) => level || Number.NaN),
  );
  const column = new Numbers(sections);
  if (column.known === 0) {
    throw new InputError(`No item has a value for "${name}". Fill the column, or remove the feature.`, {
      file: namedFiles(input.definition)[0],
      column: ("column" in definition && definition.column) || name,
    });
  }
  const unit = cells.type === "numeric" && definition.type === "numeric" ? (definition.unit ?? cells.unit) : undefined;
  return { header: { name, estimate: lowerMedian(column), unit }, sections };
}
