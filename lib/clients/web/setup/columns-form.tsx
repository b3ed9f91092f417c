import { columnKey } from "../../../core/column-key.ts";
import { counted } from "../../../core/wording.ts";
import type { DraftColumn, DraftTable } from "../../../markets/draft/schema.ts";
import { Input, Select } from "../parts/controls.tsx";
import { Card, numbered } from "../parts/page.tsx";
import type { Editing } from "./editing.ts";
import { columnsIn, ITEM_ROLES, REVIEW_ROLES, type Role, withRole } from "./roles.ts";

const ROWS = 4;

/** The first rows of the files that share a layout, with each column's role above it. Columns in use come first. */
function RoleTable({
  table,
  roles,
  ...editing
}: Editing & { table: DraftTable; roles: Partial<Record<Role, string>> }) {
  const { draft, proposed, definition, edit, settle } = editing;
  const place = { draft, proposed, table };
  const roleOf = ({ name }: DraftColumn) =>
    (Object.keys(roles) as Role[]).find((role) =>
      columnsIn(definition, role, place).some((other) => columnKey(other) === columnKey(name)),
    );
  const columns = table.columns.filter(({ filled }) => filled > 0).sort((a, b) => Number(b.used) - Number(a.used));
  const canBeFeature = ({ name }: DraftColumn) => draft.items.columns.some((one) => one.name === name && one.feature);

  function change(column: DraftColumn, role: Role | undefined): void {
    const roles = [roleOf(column), role];
    // Other items have other columns and features, so the files are read again.
    if (settle && roles.includes("item")) {
      settle(`${draft.tables[table.tables[0]].label}:reviews.item`, role === "item" ? column.name : "");
    } else edit(withRole(definition, column.name, roles, place));
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what takes the focus
    <figure className="role-table" aria-label={`The columns of ${table.file}`} tabIndex={0}>
      <figcaption>
        <strong>{table.file}</strong> <span className="muted">· {counted(table.rows, "row")}</span>
      </figcaption>
      <table>
        <thead>
          <tr>
            {numbered(columns).map(([at, column]) => (
              <th key={at} scope="col" className={roleOf(column) ? "used" : undefined}>
                <Select
                  label={`Role of ${column.name}`}
                  hideLabel
                  none="Not used"
                  value={roleOf(column)}
                  options={Object.entries(roles).filter(
                    ([role]) => role !== "feature" || canBeFeature(column) || roleOf(column) === role,
                  )}
                  onChange={(role) => change(column, (role as Role) || undefined)}
                />
                {column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: Math.min(ROWS, table.rows) }, (_, row) => row).map((row) => (
            <tr key={row}>
              {numbered(columns).map(([at, { cells }]) => (
                <td key={at}>{cells[row] ?? <span className="muted">hidden</span>}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </figure>
  );
}

export function ColumnsForm(editing: Editing) {
  const { draft, items, definition, edit } = editing;
  const { reviews } = definition;
  const { key, ...ofItems } = ITEM_ROLES;
  const isListed = definition.items?.file !== undefined;
  const layouts = reviews && draft.reviews ? [draft.reviews, ...draft.otherReviews] : [];
  const setReviews = (part: object) => reviews && edit({ reviews: { ...reviews, ...part } });
  return (
    <Card title="Which column is which" lead="Change any role that is wrong. Cells that may name people are hidden.">
      {items && isListed && <RoleTable {...editing} table={items} roles={ITEM_ROLES} />}
      {layouts.map((table, at) => (
        <RoleTable
          key={table.file}
          {...editing}
          table={table}
          roles={{ ...REVIEW_ROLES, ...(!isListed && at === 0 && ofItems) }}
        />
      ))}
      <div className="fields">
        {items && isListed && (
          <Select
            label="Decimal mark"
            none="As the file shows"
            options={Object.entries({ point: "Point: 1.5", comma: "Comma: 1,5" })}
            value={definition.items?.decimal}
            onChange={(mark) => edit({ items: { ...definition.items, decimal: (mark as "point") || undefined } })}
          />
        )}
        {reviews?.date && (
          <>
            <Select
              label="01/02/2025 means"
              none="As the file shows"
              options={Object.entries({ "day-first": "1 February", "month-first": "2 January" })}
              value={reviews.dateOrder}
              onChange={(order) => setReviews({ dateOrder: order || undefined })}
            />
            <Input
              label="Leave out reviews before"
              type="date"
              value={reviews.since ?? ""}
              onChange={(since) => setReviews({ since: since || undefined })}
            />
          </>
        )}
        {reviews && (!reviews.date || /^\d{4}-/.test(reviews.asOf ?? "")) && (
          <Input
            label="The day of the export"
            hint="For dates such as “3 months ago”. Give their column the role of the date too."
            type="date"
            value={reviews.asOf ?? ""}
            onChange={(asOf) => setReviews({ asOf: asOf || undefined })}
          />
        )}
      </div>
    </Card>
  );
}
