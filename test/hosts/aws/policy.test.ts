import { describe, expect, it } from "vitest";
import { allows, unusedGrants } from "./policy.ts";

const allow = (Action, Resource, Condition?) => ({ Effect: "Allow" as const, Action, Resource, Condition });
const read = (resource) => ({ action: "s3:GetObject", resource });
const get = (...keys) => ({ action: "dynamodb:GetItem", resource: "table", context: { key: keys } });

describe("the policy evaluator", () => {
  it("refuses another action, another resource, and all under an empty policy", () => {
    const policy = [allow("s3:GetObject", "a.b/markets/*")];
    expect(allows(policy, read("a.b/markets/x/y"))).toBe(true);
    expect(allows(policy, { action: "s3:PutObject", resource: "a.b/markets/x" })).toBe(false);
    for (const other of ["a.b/jobs/x", "a.b/Markets/x", "a-b/markets/x", "xa.b/markets/x"]) {
      expect(allows(policy, read(other))).toBe(false);
    }
    expect(allows([], read("a.b/markets/x"))).toBe(false);
  });

  it("lets a denial win", () => {
    const policy = [allow("s3:*", "*"), { ...allow("s3:Get*", "b/?"), Effect: "Deny" as const }];
    expect(["b/x", "b/xy"].map((key) => allows(policy, read(key)))).toEqual([false, true]);
  });

  it("holds a request to the conditions", () => {
    const under = (operator) => [allow("dynamodb:GetItem", "table", { [operator]: { key: ["jobs", "market#*"] } })];
    const outcomes = (operator) =>
      [get("jobs"), get("market#a"), get("markets"), get()].map((need) => allows(under(operator), need));
    expect(outcomes("StringLike")).toEqual([true, true, false, false]);
    expect(outcomes("StringEquals")).toEqual([true, false, false, false]);
    expect(outcomes("ForAllValues:StringLike")).toEqual([true, true, false, true]);
    expect(allows(under("ForAllValues:StringLike"), get("jobs", "watches"))).toBe(false);
  });

  it("does not guess at what it does not know", () => {
    expect(() => allows([allow("*", "*", { Bool: { key: "true" } })], get("true"))).toThrow("Bool");
    expect(() => allows([{ ...allow("*", "*"), NotAction: "s3:*" }], get())).toThrow("NotAction");
  });

  it("finds each action, resource and condition value that nothing used", () => {
    const policy = [
      allow(["s3:GetObject", "s3:PutObject"], ["a/*", "b/*"]),
      allow("dynamodb:GetItem", "table", { StringLike: { key: ["jobs", "watches"] } }),
      allow("s3:*", "a/*"),
    ];
    expect(unusedGrants(policy, [read("a/x"), get("jobs")])).toEqual([
      allow("s3:GetObject", "b/*"),
      allow("s3:PutObject", "a/*"),
      allow("s3:PutObject", "b/*"),
      allow("dynamodb:GetItem", "table", { StringLike: { key: "watches" } }),
      allow("s3:*", "a/*"),
    ]);
  });
});
