import type { Sections } from "../../../../core/snapshot.ts";
import { listed } from "../../../../core/wording.ts";
import type { Feature } from "../../features/feature.ts";
import { type ItemProfile, scalarOf, setOf } from "../../profile.ts";
import type { Factor } from "./factor.ts";
import { storeTerms, TermNumbers, Terms } from "./terms.ts";

/** The likeness of two items that have nothing in common. */
const FLOOR = 0.65;
const EXTRAS_NAMED = 3;

const keyOf = ({ name }: Feature, value = ""): string => `${name}=${value}`;

function keysOf(features: readonly Feature[], profile: ItemProfile): string[] {
  return features.flatMap((feature) => {
    if (feature.isSet) return setOf(profile, feature).map((value) => keyOf(feature, value));
    return scalarOf(profile, feature) === 1 ? keyOf(feature) : [];
  });
}

export function storeExtras(features: readonly Feature[], itemCount: number): Sections | undefined {
  const numbers = new TermNumbers();
  const items = Array.from({ length: itemCount }, () => ({ main: [] as number[] }));
  for (const feature of features) {
    if (feature.isSet) {
      const terms = Array.from({ length: feature.values.length }, (_, code) => {
        const value = feature.values.at(code);
        return numbers.of(keyOf(feature, value), feature.single ? `${feature.label} ${value}` : value);
      });
      for (const [row, { main }] of items.entries()) for (const code of feature.codes(row)) main.push(terms[code]);
    } else {
      const term = numbers.of(keyOf(feature), feature.label);
      for (const [row, { main }] of items.entries()) if (feature.cell(row) === 1) main.push(term);
    }
  }
  return storeTerms(items, numbers);
}

export function extrasFactor(features: readonly Feature[], sections: Sections): Factor {
  const terms = new Terms(sections);
  return {
    about: "What both have, among their other features. Rare things say more.",
    unknown: "what they offer cannot be compared",
    knows: (row) => terms.knows(row),
    compare(profile) {
      const { row, numbers, sets } = profile;
      const isChanged = features.some((feature) => (feature.isSet ? sets?.has(feature) : numbers?.has(feature.column)));
      const isStored = row !== undefined && !isChanged;
      const own = isStored ? terms.ofRow(row) : terms.ofKeys(keysOf(features, profile));
      if (isStored ? !terms.knows(row) : own.terms.length === 0) return undefined;
      return {
        ...terms.compare(own, (cosine) => FLOOR + (1 - FLOOR) * cosine),
        phrase(rival) {
          const shared = terms.shared(own, rival).slice(0, EXTRAS_NAMED);
          const names = listed(shared.map(({ spelling }) => spelling));
          return shared.length > 0 ? { text: `both have ${names}` } : { text: "nothing else in common", against: true };
        },
      };
    },
  };
}
