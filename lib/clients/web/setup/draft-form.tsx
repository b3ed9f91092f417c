import { useState } from "react";
import { counted } from "../../../core/wording.ts";
import type { Draft, DraftTable } from "../../../markets/draft/schema.ts";
import type { Domain, MarketDefinition } from "../../../markets/market-file/definition.ts";
import { Button, Form, Input, type Option, Select } from "../parts/controls.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { MarketName, useBuild } from "./build.tsx";
import { FeaturesForm } from "./features-form.tsx";
import { FileSlots } from "./file-slots.tsx";
import { MARKET_FILE, marketFileText, ROLES, saveMarketFile, tablesOf, withFiles } from "./market-file.ts";
import type { Chosen, SetupProps } from "./props.ts";
import { type Editing, PortfolioForm, ScopeForm } from "./scope-form.tsx";

const DOMAINS: Record<Domain, string> = {
  hotels: "Hotels",
  rentals: "Holiday rentals",
  restaurants: "Restaurants",
  cameras: "Cameras",
  recipes: "Recipes",
  apps: "Apps",
  software: "Business software",
  electronics: "Electronics",
  groceries: "Groceries",
  services: "Local services",
};

type ColumnRole = [key: string, label: string, isNeeded?: boolean];

const ITEM_COLUMNS: ColumnRole[] = [
  ["id", "What identifies an item", true],
  ["name", "Its name"],
  ["url", "Its web address"],
];

const REVIEW_COLUMNS: ColumnRole[] = [
  ["item", "The item reviewed", true],
  ["text", "The review’s text", true],
  ["id", "What identifies a review"],
  ["date", "Its date"],
  ["title", "Its title"],
  ["rating", "Its rating"],
];

interface ColumnsProps<Section> {
  table: DraftTable;
  roles: ColumnRole[];
  section: Section;
  onChange(section: Section): void;
}

function Columns<Section extends Record<string, unknown>>({ table, roles, section, onChange }: ColumnsProps<Section>) {
  const options = table.columns.map(({ name }): Option => [name, name]);
  return (
    <fieldset>
      <legend>
        {table.file} <span className="muted">· {counted(table.rows, "row")}</span>
      </legend>
      <div className="fields">
        {roles.map(([key, label, isNeeded]) => {
          const example = table.columns.find(({ name }) => name === section[key])?.examples[0];
          return (
            <Select
              key={key}
              {...{ label, options }}
              hint={example && `Such as “${example}”`}
              none={isNeeded ? undefined : "No such column"}
              value={section[key] as string | undefined}
              onChange={(column) => onChange({ ...section, [key]: column || undefined })}
            />
          );
        })}
      </div>
    </fieldset>
  );
}

function ColumnsForm({ draft, definition: { items, reviews }, edit }: Editing) {
  return (
    <Card title="Which column is which">
      <Columns
        table={draft.items}
        roles={ITEM_COLUMNS}
        section={items ?? {}}
        onChange={(section) => edit({ items: section })}
      />
      {draft.reviews && reviews && (
        <Columns
          table={draft.reviews}
          roles={REVIEW_COLUMNS}
          section={reviews}
          onChange={(section) => edit({ reviews: { ...section, since: section.date && section.since } })}
        />
      )}
      {reviews?.date && (
        <div className="fields">
          <Input
            label="Leave out reviews before"
            type="date"
            value={reviews.since ?? ""}
            onChange={(since) => edit({ reviews: { ...reviews, since: since || undefined } })}
          />
        </div>
      )}
    </Card>
  );
}

/** The edits outlive a reload, as the draft does. */
function useDefinition(job: string, initial: MarketDefinition) {
  const key = `compset.draft.${job}`;
  const [definition, setDefinition] = useState<MarketDefinition>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial,
  );
  function edit(part: Partial<MarketDefinition>): void {
    const edited = { ...definition, ...part };
    sessionStorage.setItem(key, JSON.stringify(edited));
    setDefinition(edited);
  }
  return { definition, edit };
}

export function DraftForm({
  job,
  draft,
  market,
  base,
  files,
  setFiles,
}: SetupProps & Chosen & { job: string; draft: Draft }) {
  const { definition, edit } = useDefinition(job, {
    ...(base ?? draft.definition),
    reviews: base?.reviews ?? draft.definition.reviews,
    market: market ?? draft.definition.market,
  });
  const build = useBuild();
  const editing = { draft, definition, edit, base };
  const finished = withFiles(definition, files);
  const tables = tablesOf(finished);

  function submit(): void {
    const marketFile = { name: MARKET_FILE, content: new Blob([marketFileText(finished)]) };
    build.start({ market: finished.market, marketFile, tables, files });
  }

  return (
    <Form onSubmit={submit}>
      <Notes tone="warn" notes={draft.notes} />
      <Card title="Your market">
        <div className="fields">
          {!market && <MarketName name={definition.market} onChange={(name) => edit({ market: name })} />}
          <Select
            label="Kind of market"
            hint="It tells Compset the words that reviewers use."
            none="Something else"
            value={definition.domain}
            options={Object.entries(DOMAINS)}
            onChange={(domain) => edit({ domain: (domain as Domain) || undefined })}
          />
        </div>
      </Card>
      <ColumnsForm {...editing} />
      <FeaturesForm {...editing} />
      <ScopeForm {...editing} />
      <PortfolioForm {...editing} />
      <Card title="Your files">
        <FileSlots
          roles={ROLES.filter((role) => role !== "reviews" || definition.reviews)}
          files={files}
          expected={tables}
          onChange={setFiles}
        />
      </Card>
      <div className="card submit-bar">
        {build.state}
        <div className="actions">
          <Button type="submit" kind="primary" disabled={build.isPending}>
            Upload and build
          </Button>
          <Button kind="quiet" icon="download" onClick={() => saveMarketFile(finished)}>
            Download the market file
          </Button>
        </div>
      </div>
    </Form>
  );
}
