import { compile } from "css-select";
import type { AnyNode, Element } from "domhandler";
import { RE2JS } from "re2js";
import { z } from "zod";
import { LimitError } from "../../core/errors.ts";
import { MAX_IGNORE_MS, MAX_IGNORE_RULES, MAX_PATTERN_SIZE, MAX_RULE_LENGTH } from "./limits.ts";
import { tidy } from "./text.ts";

export const compileSelector = (selector: string): ((element: Element) => boolean) =>
  compile<AnyNode, Element>(selector);

function compilePattern(pattern: string): RE2JS {
  const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  if (compiled.programSize() > MAX_PATTERN_SIZE) throw new Error("it repeats too much; use * or + for long counts");
  return compiled;
}

const ruleList = (kind: string, check: (rule: string) => unknown) =>
  z
    .array(
      z
        .string()
        .trim()
        .min(1)
        .max(MAX_RULE_LENGTH, { abort: true })
        .superRefine((rule, context) => {
          try {
            check(rule);
          } catch (error) {
            context.addIssue({
              code: "custom",
              message: `"${rule}" is not a usable ${kind}: ${(error as Error).message}`,
            });
          }
        }),
    )
    .max(MAX_IGNORE_RULES)
    .default([]);

export const selectorsSchema = ruleList("CSS selector", compileSelector);

export const ignoreRulesSchema = z.strictObject({
  selectors: selectorsSchema.describe("Elements to leave out, as CSS selectors."),
  text: ruleList("pattern", compilePattern).describe(
    "Text to leave out, as RE2 regular expressions, in any letter case.",
  ),
});

export type IgnoreRules = z.infer<typeof ignoreRulesSchema>;

export const NO_RULES: IgnoreRules = { selectors: [], text: [] };

export interface Ignorer {
  ignores(element: Element): boolean;
  strip(text: string): string;
}

const compiled = new WeakMap<IgnoreRules, { selectors: ((element: Element) => boolean)[]; patterns: RE2JS[] }>();

/** Applies the rules to one page, within the time that they are allowed. */
export function ignorerFor(ignore: IgnoreRules): Ignorer {
  const rules = compiled.get(ignore) ?? {
    selectors: ignore.selectors.map(compileSelector),
    patterns: ignore.text.map(compilePattern),
  };
  compiled.set(ignore, rules);
  const deadline = performance.now() + MAX_IGNORE_MS;
  const checkTime = () => {
    if (performance.now() > deadline) {
      throw new LimitError(`The ignore rules took over ${MAX_IGNORE_MS / 1000} s on one page. Make them simpler.`);
    }
  };
  return {
    ignores: (element) =>
      rules.selectors.some((matches) => {
        checkTime();
        return matches(element);
      }),
    strip: (text) =>
      rules.patterns.reduce((rest, pattern) => {
        checkTime();
        return pattern.test(rest) ? tidy(pattern.matcher(rest).replaceAll("")) : rest;
      }, text),
  };
}

/** The rules as one list, which a page keeps so that a change of rules is not taken for a change of text. */
export function ruleNames(ignore: IgnoreRules, priceSelectors: string[] = []): string[] {
  const named = (kind: string, rules: string[]) => rules.map((rule) => `${kind} ${rule}`);
  return [
    ...named("selector", ignore.selectors),
    ...named("text", ignore.text),
    ...named("price", priceSelectors),
  ].sort();
}
