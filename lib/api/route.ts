import type * as z from "zod";
import type { Platform, Role } from "../platform/platform.ts";

export interface Caller {
  role: Role;
  /** Who it is, for the log: a token's role and fingerprint, or a JWT's subject. */
  name: string;
}

export interface RouteRequest<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  caller: Caller;
}

/** One operation of the API. The gateway, validation and the OpenAPI document are all made from it. */
export interface Route<
  P = Platform,
  Params extends z.ZodObject = z.ZodObject,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With parameters in braces: /v1/markets/{market}. */
  path: string;
  operationId: string;
  tag: "Markets" | "Answers" | "Watches" | "Jobs" | "Service";
  summary: string;
  description?: string;
  /** The least role that may call it. */
  access: Role;
  params?: Params;
  /** Values arrive as text, so numbers need z.coerce. An array takes a repeated parameter. */
  query?: Query;
  body?: Body;
  /** 200 by default, or 204 without a `reply`. */
  status?: 201 | 202;
  reply?: Reply;
  handle(
    request: RouteRequest<z.output<Params>, z.output<Query>, z.output<Body>>,
    platform: P,
  ): Promise<z.output<Reply>>;
}

/** A route that remembers, for the type checker alone, what a caller sends and gets. */
export interface TypedRoute<P, Key, Query, Body, Reply> extends Route<P> {
  types?: { key: Key; query: Query; body: Body; reply: Reply };
}

/** Values as the handler gets them, of which those with a default may be left out. */
type QueryOf<Query extends z.ZodObject> = {
  [Name in keyof z.input<Query>]: z.output<Query>[Name & keyof z.output<Query>];
};

/** Declares a route. For the top-k function, annotate `handle`'s platform as a ReadingPlatform. */
export function route<
  Method extends Route["method"],
  Path extends string,
  Params extends z.ZodObject,
  Query extends z.ZodObject = z.ZodObject<Record<never, never>>,
  Body extends z.ZodType = z.ZodUndefined,
  Reply extends z.ZodType = z.ZodVoid,
  P = Platform,
>(
  declaration: Route<P, Params, Query, Body, Reply> & { method: Method; path: Path },
): TypedRoute<P, `${Method} ${Path}`, QueryOf<Query>, z.input<Body>, z.output<Reply>> {
  return declaration as unknown as Route<P>;
}

export const routeKey = ({ method, path }: Pick<Route, "method" | "path">): string => `${method} ${path}`;

export const successStatus = ({ status, reply }: Pick<Route, "status" | "reply">): number =>
  status ?? (reply ? 200 : 204);
