import { useState } from "react";
import { numbered, Prose } from "../parts/page.tsx";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export type Components = Record<string, Schema>;

function resolved({ $ref, allOf, ...own }: Schema, components: Components): Schema {
  const named = $ref ? components[$ref.split("/").at(-1) as string] : allOf?.[0];
  return named ? { ...resolved(named, components), ...own } : own;
}

function typeText(written: Schema, components: Components): string {
  const schema = resolved(written, components);
  const members = schema.anyOf ?? schema.oneOf;
  if (members) return [...new Set(members.map((member) => typeText(member, components)))].join(" or ");
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `list of ${typeText(schema.items, components)}`;
  const { minimum, maximum = Number.MAX_SAFE_INTEGER } = schema;
  const range = minimum !== undefined && maximum < Number.MAX_SAFE_INTEGER ? `, ${minimum} to ${maximum}` : "";
  return [schema.type ?? "any"].flat().join(" or ") + range;
}

/** The objects that a value can be, or be a list of. */
function objectsOf(written: Schema, components: Components): Schema[] {
  const schema = resolved(written, components);
  const inner = schema.anyOf ?? schema.oneOf ?? (schema.items && [schema.items]);
  if (inner) return inner.flatMap((member) => objectsOf(member, components));
  return Object.keys(schema.properties ?? {}).length > 0 ? [schema] : [];
}

interface FieldProps {
  name: string;
  schema: Schema;
  isRequired: boolean;
  components: Components;
}

export function SchemaField({ name, schema, isRequired, components }: FieldProps) {
  const [isOpen, setOpen] = useState(false);
  const { description, default: fallback } = resolved(schema, components);
  return (
    <li>
      <div>
        <code>{name}</code>{" "}
        <span className="muted">
          {typeText(schema, components)}
          {fallback === undefined ? !isRequired && ", optional" : `, default ${JSON.stringify(fallback)}`}
        </span>
        {description && (
          <p>
            <Prose text={description} />
          </p>
        )}
        {objectsOf(schema, components).length > 0 && (
          <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
            <summary>Fields of {name}</summary>
            {isOpen && <SchemaFields schema={schema} components={components} />}
          </details>
        )}
      </div>
    </li>
  );
}

export function SchemaFields({ schema, components }: { schema: Schema; components: Components }) {
  return numbered(objectsOf(schema, components)).map(([key, { properties = {}, required = [] }]) => (
    <ul key={key} className="rows schema">
      {Object.entries(properties).map(([name, field]) => (
        <SchemaField
          key={name}
          name={name}
          schema={field}
          isRequired={required.includes(name)}
          components={components}
        />
      ))}
    </ul>
  ));
}
