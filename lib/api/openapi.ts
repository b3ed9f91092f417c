import * as z from "zod";
import { type Route, successStatus } from "./route.ts";
import { problemSchema } from "./schemas.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Declared = Omit<Route, "handle">;

const TAGS: Route["tag"][] = ["Markets", "Answers", "Watches", "Jobs", "Service"];

/** Converts schemas, and gathers the named ones among them as the document's components. */
function schemaConverter() {
  const components: Record<string, JsonSchema> = {};
  function convert(schema: z.ZodType, io: "input" | "output"): JsonSchema {
    // One schema can read differently going in and coming out, so the two get names of their own.
    const suffix = io === "input" ? "Input" : "";
    const converted = JSON.stringify(z.toJSONSchema(z.object({ root: schema }), { io, unrepresentable: "any" }));
    const { properties, $defs = {} } = JSON.parse(converted, (key, value) =>
      key === "$ref" ? `${value.replace("#/$defs/", "#/components/schemas/")}${suffix}` : value,
    );
    for (const [name, { id: _, ...definition }] of Object.entries<JsonSchema>($defs))
      components[name + suffix] = definition;
    return properties.root;
  }
  return { components, convert };
}

export function openApiDocument(routes: readonly Declared[]): Record<string, unknown> {
  const { components, convert } = schemaConverter();
  const content = (type: string, schema: z.ZodType, io: "input" | "output") => ({
    [type]: { schema: convert(schema, io) },
  });

  function parameters(where: "path" | "query", object: z.ZodObject | undefined) {
    return Object.entries<z.ZodType>(object?.shape ?? {}).map(([name, field]) => {
      const { description, ...schema } = convert(field, "input");
      return { name, in: where, required: !field.safeParse(undefined).success, description, schema };
    });
  }

  function operation(route: Declared) {
    const { operationId, summary, description, tag, access, body, reply } = route;
    return {
      operationId,
      summary,
      description,
      tags: [tag],
      "x-access": access,
      parameters: [...parameters("path", route.params), ...parameters("query", route.query)],
      requestBody: body && {
        required: !body.safeParse({}).success,
        content: content("application/json", body, "input"),
      },
      responses: {
        [successStatus(route)]: {
          description: summary,
          content: reply && content("application/json", reply, "output"),
        },
        default: { description: "A fault", content: content("application/problem+json", problemSchema, "output") },
      },
    };
  }

  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  return {
    openapi: "3.1.0",
    info: {
      title: "Compset",
      version: "1",
      description: "Operations whose `x-access` is `admin` refuse the read-only token.",
    },
    tags: TAGS.map((name) => ({ name })),
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas: components },
  };
}
