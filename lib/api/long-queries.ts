import * as z from "zod";
import { MAX_URL_BYTES } from "./limits.ts";
import type { Route } from "./route.ts";
import { isList, readQuery } from "./validate.ts";

const body = z.strictObject({ query: z.string().describe("The query string, without its question mark") });

function posted<P>({ query, ...route }: Route<P>): Route<P> {
  return {
    ...route,
    method: "POST",
    path: `${route.path}/query`,
    operationId: `${route.operationId}ByPost`,
    description: `The same as GET ${route.path}, for a query that would take the URL past ${MAX_URL_BYTES} bytes.`,
    body,
    handle: (request, platform) =>
      route.handle({ ...request, query: readQuery(body.parse(request.body).query, query) }, platform),
  };
}

/** Adds a way to POST each query that takes lists, since many ids do not fit in a URL. */
export function withLongQueries<P>(routes: readonly Route<P>[]): Route<P>[] {
  const long = routes.filter(({ method, query }) => method === "GET" && Object.values(query?.shape ?? {}).some(isList));
  return [...routes, ...long.map(posted)];
}
