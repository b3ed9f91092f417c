import { counted, listed, percent, spoken, whole } from "../../../../core/wording.ts";
import { type Catalogue, columnNamed } from "../../catalogue.ts";
import { lowerMedian, type ScalarFeature } from "../../features/scalar.ts";
import { numberOf, scalarOf } from "../../profile.ts";
import { gapTo } from "../tree.ts";
import type { Factor, Phrase } from "./factor.ts";

/* The factors that compare numbers: price, specs and fame. */

/** Added to both prices as a share of a usual one, so that what is free is not infinitely far from what is cheap. */
const PRICE_OFFSET = 0.02;
/** The log-likeness lost between two items at opposite ends of the market on every spec, or on a price level. */
const SPECS_STRENGTH = 2;
const PRICE_LEVEL_STRENGTH = 0.7;
/** A level, such as a hotel's stars, sums up an item as several numbers do. */
const LEVEL_SHARE = 3;
/** The mean gap between the ranks of two items drawn at random. */
const TYPICAL_GAP = 1 / 3;
const SPECS_NAMED = 2;
/** A difference is not worth naming if the smaller is this share of the larger. */
const NEARLY = 0.85;
const MANY_SPECS = 10;
/** Fewer reviews than this are named wherever the rival is, since they say little. */
export const FEW_REVIEWS = 10;

/** As a tree keeps it. */
const rounded = (value: number): number => Math.fround(Math.min(value, 1e30));

function priceText(own: number, theirs: number): string {
  if (Math.abs(theirs - own) <= own * 0.005) return "same price";
  if (theirs === 0) return "free";
  if (own === 0) return "not free";
  if (theirs >= 2 * own) return `${Number((theirs / own).toPrecision(2))} times the price`;
  const gap = Math.max(0.01, Math.round(Math.abs(theirs / own - 1) * 100) / 100);
  return `${percent(Math.min(gap, 0.99))} ${theirs > own ? "dearer" : "cheaper"}`;
}

/** The smaller price over the larger. Levels such as $$, and amounts that can be negative, go by their order. */
export function priceFactor(feature: ScalarFeature): Factor {
  const { column } = feature;
  const wording = { about: `How alike they are in ${feature.label}.`, unknown: "prices cannot be compared" };
  if (feature.definition.type !== "numeric" || column.nth(0) < 0) {
    return { ...specsFactor([feature], PRICE_LEVEL_STRENGTH), ...wording };
  }
  const offset = Math.max(1e-9, PRICE_OFFSET * (lowerMedian(column) || column.nth(column.known - 1)));
  const values = new Float32Array(column.map((price) => rounded(price + offset)));
  const usual = lowerMedian(column) + offset;
  const axes = { values, width: 1, loss: (spread: number) => Math.log1p(spread / usual) };
  return {
    ...wording,
    axes,
    knows: (row) => !Number.isNaN(values[row]),
    compare(profile) {
      const price = scalarOf(profile, feature);
      if (Number.isNaN(price)) return undefined;
      const own = rounded(price + offset);
      return {
        likeness: (row) => Math.min(own, values[row]) / Math.max(own, values[row]),
        bound(tree) {
          const boxes = tree.boxes(axes);
          return (node) => Math.max(0, Math.min(1, own / boxes[node * 2], boxes[node * 2 + 1] / own));
        },
        phrase: (row) => ({ text: priceText(price, column.at(row)), telling: true }),
      };
    },
  };
}

/** From 0 to 1: a level's position, or a number's rank, which needs no unit and which no outlier can stretch. */
function positionOf({ column, levels }: ScalarFeature, cell: number): number {
  if (Number.isNaN(cell)) return cell;
  if (levels.length > 0) return Math.fround((cell - 1) / Math.max(1, levels.length - 1));
  return Math.fround((column.countBelow(cell) + column.countAtMost(cell)) / (2 * column.known));
}

/** One that was read from the names, and has no name but its unit. */
const isMeasure = ({ name, unit }: ScalarFeature): boolean => name === unit;

/** Names what is the same and seldom is, and the widest difference. A level goes before any number. */
function specsPhrase(specs: { feature: ScalarFeature; own: number; theirs: number; loss: number }[]): Phrase {
  const known = specs.filter(({ own, theirs }) => !Number.isNaN(own + theirs));
  const commonness = ({ feature: { column, levels }, own }: (typeof specs)[number]) =>
    levels.length > 0 ? 0 : (column.countAtMost(own) - column.countBelow(own)) / column.known;
  const same = known
    .filter(({ own, theirs }) => own === theirs)
    .sort((a, b) => commonness(a) - commonness(b))
    .slice(0, SPECS_NAMED);
  const furthest = known.filter(({ own, theirs }) => own !== theirs).sort((a, b) => b.loss - a.loss)[0];
  const differs = ({ feature, own, theirs }: (typeof specs)[number]) =>
    `${isMeasure(feature) ? "" : `${feature.label} `}${feature.text(theirs)} against ${feature.text(own)}`;
  const sameText = same.every(({ feature }) => isMeasure(feature))
    ? `also ${listed(same.map(({ feature, own }) => feature.text(own)))}`
    : `same ${listed(same.map(({ feature }) => feature.label))}`;
  const isNear = ({ feature, own, theirs }: (typeof specs)[number]) =>
    feature.levels.length === 0 && Math.min(own, theirs) >= NEARLY * Math.max(own, theirs);
  const isNamed = furthest && (same.length === 0 || !isNear(furthest));
  const parts = [same.length > 0 && sameText, isNamed && differs(furthest)];
  return {
    text: parts.filter(Boolean).join(", but ") || "no number is known for both",
    // Among dozens of numbers, two are the same by chance.
    telling: specs.length <= MANY_SPECS && (same.length > 0 || furthest?.feature.levels.length > 0),
    estimate: known.length < specs.length,
  };
}

export function specsFactor(features: readonly ScalarFeature[], strength: number = SPECS_STRENGTH): Factor {
  const width = features.length;
  const shares = features.map(({ levels }) => (levels.length > 0 ? LEVEL_SHARE : 1));
  // One number alone is not all that an item is.
  const total = Math.max(
    LEVEL_SHARE,
    shares.reduce((sum, share) => sum + share, 0),
  );
  // A mean over many gaps hardly varies, though together they say more than a few do.
  const scale = (strength * Math.sqrt(Math.max(1, width / MANY_SPECS))) / total;
  const slopes = Float64Array.from(shares, (share) => scale * share);
  const columns = features.map((feature) => feature.column.map((cell) => positionOf(feature, cell)));
  const values = new Float32Array(columns[0].length * width).map(
    (_, at) => columns[at % width][Math.floor(at / width)],
  );
  const widestGaps = Float64Array.from(features, ({ column }, axis) =>
    column.known < columns[axis].length ? TYPICAL_GAP : 1,
  );
  const axes = { values, width, loss: (spread: number, axis: number) => spread * slopes[axis] };
  const names = features.slice(0, 6).map(({ label }) => label);
  return {
    about: `How alike they are in ${listed(width > names.length ? [...names, `${width - names.length} more`] : names)}.`,
    unknown: "specs cannot be compared",
    axes,
    knows: (row) => values.subarray(row * width, (row + 1) * width).some((value) => !Number.isNaN(value)),
    compare(profile) {
      const cells = features.map((feature) => scalarOf(profile, feature));
      if (cells.every(Number.isNaN)) return undefined;
      const own = Float64Array.from(features, (feature, axis) => positionOf(feature, cells[axis]));
      const lossAt = (row: number, axis: number) => {
        const gap = Math.abs(values[row * width + axis] - own[axis]);
        return slopes[axis] * (Number.isNaN(gap) ? TYPICAL_GAP : gap);
      };
      return {
        likeness(row) {
          let loss = 0;
          let isKnown = false;
          for (let axis = 0; axis < width; axis++) {
            loss += lossAt(row, axis);
            isKnown ||= !Number.isNaN(values[row * width + axis]);
          }
          return isKnown ? Math.exp(-loss) : Number.NaN;
        },
        bound(tree) {
          const boxes = tree.boxes(axes);
          return (node) => {
            let loss = 0;
            for (let axis = 0; axis < width; axis++) {
              const gap = gapTo(boxes, 2 * (node * width + axis), own[axis]);
              loss += slopes[axis] * (Number.isNaN(gap) ? TYPICAL_GAP : Math.min(gap, widestGaps[axis]));
            }
            return Math.exp(-loss);
          };
        },
        phrase: (row) =>
          specsPhrase(
            features.map((feature, axis) => ({
              feature,
              own: cells[axis],
              theirs: feature.cell(row),
              loss: lossAt(row, axis),
            })),
          ),
      };
    },
  };
}

const fourthRoot = (value: number): number => Math.sqrt(Math.sqrt(value));

/** One-sided: a rival loses only by being less known than the item, or than the market's middle item. */
export function fameFactor(catalogue: Catalogue): Factor | undefined {
  const { items, definition } = catalogue;
  const named = columnNamed(catalogue, definition.closest?.fame?.column);
  const column = named?.numbers;
  const countAt = (row: number) => (column ? column.at(row) : items.reviews(row));
  const values = new Float32Array(items.count).map((_, row) => rounded(1 + Math.max(0, countAt(row))));
  const known = values.filter((value) => value > 0).sort();
  if (known[0] === known.at(-1)) return undefined;
  const middle = known[known.length >> 1];
  const points = { values, width: 1 };
  const areReviews = !named || /review|rating|opinion/i.test(named.name);
  const countText = (count: number) =>
    areReviews ? counted(count, "review") : `${spoken(named.name)} ${whole(count)}`;
  return {
    about: `Whether the rival is as well known, by ${named ? spoken(named.name) : "its number of reviews"}.`,
    unknown: "how well known it is cannot be told",
    knows: (row) => !Number.isNaN(values[row]),
    compare(profile) {
      const count = column ? numberOf(profile, column) : profile.row === undefined ? 0 : countAt(profile.row);
      const bar = Math.max(middle, rounded(1 + (count || 0)));
      return {
        likeness: (row) => fourthRoot(Math.min(1, values[row] / bar)),
        bound(tree) {
          const boxes = tree.boxes(points);
          return (node) => fourthRoot(Math.max(0, Math.min(1, boxes[node * 2 + 1] / bar)));
        },
        phrase(row) {
          const theirs = countAt(row);
          const degree = 2 * values[row] < bar ? "less" : values[row] > 2 * bar ? "better" : "about as well";
          if (!areReviews || theirs >= FEW_REVIEWS) {
            return { text: `${degree} known: ${countText(theirs)}` };
          }
          return { text: theirs > 0 ? `only ${countText(theirs)}` : "no reviews", telling: true };
        },
      };
    },
  };
}
