import { listOf } from "../../../core/list-of.ts";
import { counted } from "../../../core/wording.ts";
import type { DraftTable } from "../../../markets/draft/schema.ts";
import { Input, type Option, Select } from "../parts/controls.tsx";
import { Card, numbered } from "../parts/page.tsx";
import { columnNames, type Editing } from "./editing.ts";

interface Part {
  key: string;
  label: string;
  /** Several columns can play it together. */
  takesMany?: boolean;
}

const PARTS: Record<"items" | "reviews", Part[]> = {
  items: [
    { key: "id", label: "What identifies an item" },
    { key: "name", label: "Its name" },
    { key: "brand", label: "Its brand" },
    { key: "url", label: "Its URL" },
    { key: "about", label: "What describes it", takesMany: true },
  ],
  reviews: [
    { key: "item", label: "The item reviewed" },
    { key: "text", label: "The review’s text", takesMany: true },
    { key: "liked", label: "What was liked" },
    { key: "disliked", label: "What was disliked" },
    { key: "title", label: "Its title" },
    { key: "rating", label: "Its rating" },
    { key: "date", label: "Its date" },
    { key: "id", label: "What identifies a review" },
    { key: "reviewer", label: "Who wrote it" },
  ],
};

const CONVENTIONS: Record<string, { label: string; options: Option[] }> = {
  decimal: {
    label: "Decimal mark",
    options: [
      ["point", "Point: 1.5"],
      ["comma", "Comma: 1,5"],
    ],
  },
  dateOrder: {
    label: "01/02/2025 means",
    options: [
      ["day-first", "1 February"],
      ["month-first", "2 January"],
    ],
  },
};

interface PartProps extends Omit<Part, "key"> {
  chosen: string[];
  columns: string[];
  table: DraftTable;
  onChange(chosen: string[]): void;
}

/** A choice for each of a part's columns, and one more where it takes many. */
function PartColumns({ label, takesMany, chosen, columns, table, onChange }: PartProps) {
  const slots = takesMany || chosen.length === 0 ? [...chosen, ""] : chosen;
  return numbered(slots).map(([at, column]) => {
    const example = table.columns.find(({ name }) => name === column)?.examples[0];
    return (
      <Select
        key={at}
        label={at === 0 ? label : `${label}, column ${at + 1}`}
        hint={example && `Such as “${example}”`}
        none={at === 0 ? "No such column" : "No more"}
        value={column}
        options={columns.map((name) => [name, name])}
        onChange={(name) => onChange(slots.with(at, name).filter(Boolean))}
      />
    );
  });
}

function Section({ holds: role, table, ...editing }: Editing & { holds: keyof typeof PARTS; table: DraftTable }) {
  const { draft, definition, edit } = editing;
  const section: Record<string, unknown> = definition[role] ?? {};
  const set = (part: object) => {
    const changed = { ...section, ...part } as typeof section;
    edit({ [role]: { ...changed, since: changed.date && changed.since } });
  };
  const sheets = draft.tables.flatMap(({ file, sheet }) => (file === section.file && sheet ? [sheet] : []));
  const columns = columnNames(editing, role);
  return (
    <fieldset>
      <legend>
        {role === "items" ? "Items" : "Reviews"} <span className="muted">· {counted(table.rows, "row")}</span>
      </legend>
      <div className="fields">
        {sheets.length > 1 && (
          <Select
            label={`The sheet of ${role}`}
            none="The first with these columns"
            value={section.sheet as string | undefined}
            options={sheets.map((sheet) => [sheet, sheet])}
            onChange={(sheet) => set({ sheet: sheet || undefined })}
          />
        )}
        {PARTS[role].map(({ key, ...part }) => (
          <PartColumns
            key={key}
            {...{ ...part, columns, table }}
            chosen={listOf(section[key] as string | string[] | undefined)}
            onChange={(chosen) =>
              set({ [key]: chosen.length > 1 || (key === "about" && chosen[0]) ? chosen : chosen[0] })
            }
          />
        ))}
        {(role === "items" ? ["decimal"] : section.date ? ["dateOrder"] : []).map((key) => (
          <Select
            key={key}
            {...CONVENTIONS[key]}
            none="As the file shows"
            value={section[key] as string | undefined}
            onChange={(value) => set({ [key]: value || undefined })}
          />
        ))}
        {role === "reviews" && section.date !== undefined && (
          <Input
            label="Leave out reviews before"
            type="date"
            value={(section.since as string | undefined) ?? ""}
            onChange={(since) => set({ since: since || undefined })}
          />
        )}
      </div>
    </fieldset>
  );
}

export function ColumnsForm(editing: Editing) {
  const { draft, items, definition } = editing;
  const hasItems = items && items.columns.length > 0;
  if (!hasItems && !draft.reviews) return null;
  return (
    <Card title="Which column is which">
      {hasItems && <Section {...editing} holds="items" table={items} />}
      {draft.reviews && definition.reviews && <Section {...editing} holds="reviews" table={draft.reviews} />}
    </Card>
  );
}
