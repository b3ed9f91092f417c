import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type * as z from "zod";
import { InputError, LimitError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import { MAX_BODY_BYTES } from "./limits.ts";
import type { Route, RouteRequest } from "./route.ts";

function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 5);
  const faults = issues.map(({ path, message }) => {
    return `${path.length > 0 ? `"${path.join(".")}" in the ${what}` : `The ${what}`}: ${message}`;
  });
  const error = new InputError(faults.join("; ").slice(0, 2000));
  error.details.fields = issues.map(({ path, message }) => ({ path, message: message.slice(0, 400) }));
  throw error;
}

export function isList(schema: z.core.$ZodType): boolean {
  const definition = schema._zod.def as { type: string; innerType?: z.core.$ZodType; in?: z.core.$ZodType };
  const inner = definition.innerType ?? definition.in;
  return inner ? isList(inner) : definition.type === "array";
}

export function readQuery(raw: string, schema: z.ZodObject | undefined): Record<string, unknown> {
  const shape = schema?.shape ?? {};
  const parameters = new URLSearchParams(raw);
  const query: Record<string, unknown> = {};
  for (const name of new Set(parameters.keys())) {
    if (!Object.hasOwn(shape, name)) {
      throw new InputError(`Unknown query parameter "${name.slice(0, 60)}".${didYouMean(name, Object.keys(shape))}`);
    }
    const values = parameters.getAll(name);
    const takesMany = isList(shape[name]);
    if (!takesMany && values.length > 1) throw new InputError(`The query parameter "${name}" is given twice.`);
    query[name] = takesMany ? values : values[0];
  }
  return schema ? checked(schema, query, "query") : query;
}

function readBody({ body = "", isBase64Encoded }: APIGatewayProxyEventV2): unknown {
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  if (bytes.length > MAX_BODY_BYTES) throw new LimitError(`A request's body may hold ${MAX_BODY_BYTES / 2 ** 20} MB.`);
  if (bytes.length === 0) return {};
  try {
    return JSON.parse(bytes.toString());
  } catch (cause) {
    // The parser's own message quotes the body, which may hold a secret.
    throw new InputError("The request's body is not valid JSON.", {}, { cause });
  }
}

type Validated = Omit<RouteRequest<Record<string, unknown>, Record<string, unknown>, unknown>, "caller">;

export function validateRequest(route: Omit<Route, "handle">, event: APIGatewayProxyEventV2): Validated {
  return {
    params: route.params ? checked(route.params, event.pathParameters, "path") : {},
    query: readQuery(event.rawQueryString, route.query),
    body: route.body && checked(route.body, readBody(event), "body"),
  };
}
