import { softmax } from "../../core/chances.ts";
import weights from "./data/weights.json" with { type: "json" };

/** What is true of one option of a choice. A feature that does not hold is written as something false. */
export type Features = (string | false | undefined)[];
export type Weights = Record<string, number>;

/** Conditional logit models: an amount's role, a price's name, the page's own price, and whether it has one. */
export type Model = Record<"role" | "name" | "own" | "kind", Weights>;

/** Made by `npm run train:prices`. */
export const MODEL: Model = weights;

export const scoreOf = (features: Features, weights: Weights): number =>
  features.reduce((sum: number, feature) => sum + ((feature && weights[feature]) || 0), 0);

export const chancesOf = (options: Features[], weights: Weights): number[] =>
  softmax(options.map((features) => scoreOf(features, weights)));

/** Names the range that a number falls in, by the first bound that it does not pass. */
export const bucket = (value: number, ...bounds: number[]): string =>
  String(bounds.find((bound) => value <= bound) ?? "more");

/** The names of the patterns that a text matches. */
export const matching = (patterns: Record<string, RegExp>, text: string): string[] =>
  Object.keys(patterns).filter((name) => patterns[name].test(text));
