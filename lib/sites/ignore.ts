import { compile } from "css-select";
import type { AnyNode, Element } from "domhandler";
import { RE2JS } from "re2js";
import { z } from "zod";
import { MAX_IGNORE_RULES, MAX_PATTERN_SIZE, MAX_RULE_LENGTH } from "./limits.ts";

const compileSelector = (selector: string) => compile<AnyNode, Element>(selector);

function compilePattern(pattern: string): RE2JS {
  const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  if (compiled.programSize() > MAX_PATTERN_SIZE) throw new Error("it repeats too much; use * or + for long counts");
  return compiled;
}

const rules = (kind: string, check: (rule: string) => unknown) =>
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

export const ignoreRulesSchema = z.strictObject({
  selectors: rules("CSS selector", compileSelector).describe("Elements to leave out, as CSS selectors."),
  text: rules("pattern", compilePattern).describe("Text to leave out, as RE2 regular expressions, in any letter case."),
});

export type IgnoreRules = z.infer<typeof ignoreRulesSchema>;

export const NO_RULES: IgnoreRules = { selectors: [], text: [] };

export interface Ignorer {
  ignores(element: Element): boolean;
  strip(text: string): string;
}

const ignorers = new WeakMap<IgnoreRules, Ignorer>();

export function ignorerFor(ignore: IgnoreRules): Ignorer {
  let ignorer = ignorers.get(ignore);
  if (!ignorer) {
    const selectors = ignore.selectors.map(compileSelector);
    const patterns = ignore.text.map(compilePattern);
    ignorer = {
      ignores: (element) => selectors.some((matches) => matches(element)),
      strip: (text) =>
        patterns.reduce((rest, pattern) => (pattern.test(rest) ? pattern.matcher(rest).replaceAll("") : rest), text),
    };
    ignorers.set(ignore, ignorer);
  }
  return ignorer;
}

/** The rules as one list, which a page keeps so that a change of rules is not taken for a change of text. */
export function ruleNames(ignore: IgnoreRules): string[] {
  return [...ignore.selectors.map((rule) => `selector ${rule}`), ...ignore.text.map((rule) => `text ${rule}`)].sort();
}
