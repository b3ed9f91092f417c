import type { Operations } from "../../api/routes.ts";
import { ServiceError } from "./service-error.ts";

/** A route, by its method and path: "GET /v1/markets/{market}". */
export type Operation = keyof Operations;

export type ReplyOf<Key extends Operation> = Operations[Key]["reply"];
export type QueryOf<Key extends Operation> = Operations[Key]["query"];
export type BodyOf<Key extends Operation> = Operations[Key]["body"];

export type PagedOperation = { [Key in Operation]: "cursor" extends keyof QueryOf<Key> ? Key : never }[Operation];

type NamesIn<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;

type Member<Name extends string, Value> = undefined extends Value
  ? Partial<Record<Name, Value>>
  : Record<never, never> extends Value
    ? Partial<Record<Name, Value>>
    : Record<Name, Value>;

/** The names in the route's path, beside its `query` and its `body`. */
export type Call<Key extends Operation> = Record<NamesIn<Key>, string | number> &
  Member<"query", QueryOf<Key>> &
  Member<"body", BodyOf<Key>>;

export function resolveOperation(key: Operation, names: Record<string, unknown>): { method: string; path: string } {
  const [method, template] = key.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, member: string) => {
    const name = String(names[member]);
    // A URL parser would resolve these, and so reach another route.
    if (/^\.{0,2}$/.test(name)) throw new ServiceError({ detail: `"${name}" is not a name.` });
    return encodeURIComponent(name);
  });
  return { method, path };
}
