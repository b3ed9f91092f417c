import { useEffect, useRef } from "react";
import { setParams, useParams } from "../address.ts";
import { Button, saveText } from "../parts/controls.tsx";
import { Badge, Card, Heading, Prose } from "../parts/page.tsx";
import { useGet } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { type Components, type Schema, SchemaField, SchemaFields } from "./schema-fields.tsx";

type Content = { content?: Record<string, { schema: Schema }> };

interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  "x-access": "read" | "admin";
  parameters: { name: string; in: string; required: boolean; description?: string; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface OpenApi {
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Components };
}

const schemaOf = (part?: Content): Schema | undefined => Object.values(part?.content ?? {}).at(0)?.schema;

function example({ method, path, parameters, requestBody }: Operation): string {
  const query = parameters
    .filter((one) => one.in === "query" && one.required)
    .map(({ name }) => `${name}=${name.toUpperCase()}`);
  const route = path.replace(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase());
  return [
    `curl${method === "GET" ? "" : ` -X ${method}`} "${location.origin}${route}${query.length > 0 ? `?${query.join("&")}` : ""}"`,
    '-H "Authorization: Bearer $COMPSET_TOKEN"',
    ...(requestBody ? ["--json @body.json"] : []),
  ].join(" \\\n  ");
}

function Details({ operation, components }: { operation: Operation; components: Components }) {
  const { description, parameters, requestBody, responses } = operation;
  const [[status, response]] = Object.entries(responses);
  const [body, reply] = [schemaOf(requestBody), schemaOf(response)];
  return (
    <div className="stack">
      {description && (
        <p>
          <Prose text={description} />
        </p>
      )}
      <pre>{example(operation)}</pre>
      {parameters.length > 0 && (
        <div>
          <h3>Parameters</h3>
          <ul className="rows schema">
            {parameters.map(({ name, required, description: about, schema }) => (
              <SchemaField
                key={name}
                name={name}
                schema={{ ...schema, description: about }}
                isRequired={required}
                components={components}
              />
            ))}
          </ul>
        </div>
      )}
      {body && (
        <div>
          <h3>Body</h3>
          <SchemaFields schema={body} components={components} />
        </div>
      )}
      <div>
        <h3>Reply: {status}</h3>
        {reply ? <SchemaFields schema={reply} components={components} /> : <small>No content.</small>}
      </div>
    </div>
  );
}

function Entry({ operation, components }: { operation: Operation; components: Components }) {
  const { operationId, method, path, summary } = operation;
  const isOpen = useParams().get("operation") === operationId;
  const head = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isOpen) head.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  return (
    <li className="operation">
      <button
        ref={head}
        type="button"
        aria-expanded={isOpen}
        onClick={() => setParams({ operation: isOpen ? undefined : operationId })}
      >
        <Badge tone={method === "GET" ? "good" : method === "DELETE" ? "bad" : "warn"}>{method}</Badge>
        <span>
          <strong>
            <Prose text={summary} />
          </strong>
          <code>{path}</code>
        </span>
        {operation["x-access"] === "admin" && <Badge>Admin</Badge>}
      </button>
      {isOpen && <Details operation={operation} components={components} />}
    </li>
  );
}

function Operations({ document: { tags, paths, components } }: { document: OpenApi }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
  return (
    <>
      {tags.map(({ name }) => (
        <Card key={name} title={name}>
          <ul className="rows">
            {operations
              .filter((operation) => operation.tags.includes(name))
              .map((operation) => (
                <Entry key={operation.operationId} operation={operation} components={components.schemas} />
              ))}
          </ul>
        </Card>
      ))}
      <Card title="Errors" lead="Every failure is a problem document, as in RFC 9457.">
        <SchemaFields schema={components.schemas.Problem} components={components.schemas} />
      </Card>
    </>
  );
}

export default function Reference() {
  const query = useGet("GET /v1/openapi.json", {});
  return (
    <div className="narrow stack">
      <Heading
        title="API reference"
        lead="All that this app does, a script can do. Calls marked Admin refuse a read-only token."
        actions={
          <Button
            icon="download"
            disabled={!query.data}
            onClick={() => saveText("openapi.json", JSON.stringify(query.data, null, 2))}
          >
            OpenAPI document
          </Button>
        }
      />
      <Loaded query={query}>{(document) => <Operations document={document as unknown as OpenApi} />}</Loaded>
    </div>
  );
}
