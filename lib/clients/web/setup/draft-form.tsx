import type { ReactNode } from "react";
import type { Domain } from "../../../markets/market-file/definition.ts";
import { Select } from "../parts/controls.tsx";
import { Card, Notes } from "../parts/page.tsx";
import { ColumnsForm } from "./columns-form.tsx";
import type { Editing } from "./editing.ts";
import { FactorsForm } from "./factors-form.tsx";
import { FeaturesForm } from "./features-form.tsx";
import { SpellingsForm } from "./questions.tsx";
import { PortfolioForm, ScopeForm } from "./scope-form.tsx";
import type { WorkHandle } from "./work.ts";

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

export function DraftForm({
  work,
  latest,
  update,
  naming,
  settle,
}: WorkHandle & Pick<Editing, "settle"> & { naming: ReactNode }) {
  const { draft, proposed, edited: definition, setAside = {}, pile } = work;
  if (!draft || !proposed || !definition) return null;
  const isOfOtherFiles = definition.items?.file !== undefined && draft.definition.items?.file === undefined;
  const editing: Editing = {
    draft,
    items: isOfOtherFiles ? undefined : draft.items,
    proposed,
    definition,
    settle,
    edit: (part) => update({ edited: { ...definition, ...latest().edited, ...part } }),
  };
  return (
    <>
      {pile.length > 0 && <Notes tone="warn" notes={draft.notes} />}
      <Card title="Your market">
        <div className="fields">
          {naming}
          <Select
            label="Kind of market"
            hint="It tells Compset the words that reviewers use."
            none="Something else"
            value={definition.domain}
            options={Object.entries(DOMAINS)}
            onChange={(domain) => editing.edit({ domain: (domain as Domain) || undefined })}
          />
        </div>
      </Card>
      <ColumnsForm {...editing} />
      <SpellingsForm {...editing} />
      <FeaturesForm {...editing} setAside={setAside} onSetAside={(features) => update({ setAside: features })} />
      <FactorsForm {...editing} />
      <ScopeForm {...editing} />
      <PortfolioForm {...editing} />
    </>
  );
}
