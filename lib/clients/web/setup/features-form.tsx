import { useState } from "react";
import { capital, counted, label } from "../../../core/wording.ts";
import type { FeatureDefinition } from "../../../markets/market-file/definition.ts";
import { Button, Checkbox, Input, Select } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import type { Editing } from "./scope-form.tsx";

const TYPES = {
  numeric: "A number",
  binary: "Yes or no",
  ordinal: "Ordered levels",
  categorical: "Kinds or options",
  opinion: "From reviews",
};

const commaList = (text: string): string[] =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);

interface RowProps {
  name: string;
  feature: FeatureDefinition;
  reason?: string;
  isOn: boolean;
  onChange(feature: FeatureDefinition | undefined): void;
}

function Settings({ feature, onChange }: Pick<RowProps, "feature" | "onChange">) {
  const set = (part: object) => onChange({ ...feature, ...part });
  return (
    <div className="fields">
      {feature.type === "numeric" && !feature.demand && (
        <Select
          label="Customers prefer"
          value={feature.better ?? "higher"}
          options={[
            ["higher", "More"],
            ["lower", "Less"],
          ]}
          onChange={(better) => set({ better })}
        />
      )}
      {feature.type === "numeric" && (
        <Input
          label="Unit"
          maxLength={20}
          placeholder="As in the cells"
          value={feature.unit ?? ""}
          onChange={(unit) => set({ unit: unit || undefined })}
        />
      )}
      {feature.type === "ordinal" && (
        <Input
          label="Levels, worst first"
          required
          defaultValue={feature.levels.join(", ")}
          onChange={(text) => set({ levels: commaList(text) })}
        />
      )}
      <Input
        label="Other words for it in reviews"
        placeholder="With commas between"
        defaultValue={feature.words?.join(", ")}
        onChange={(text) => set({ words: text.trim() ? commaList(text) : undefined })}
      />
      <div className="checks">
        <Checkbox checked={!!feature.always} onChange={(isOn) => set({ always: isOn || undefined })}>
          Every customer cares, even if they don’t say so
        </Checkbox>
        <Checkbox checked={!!feature.fixed} onChange={(isOn) => set({ fixed: isOn || undefined })}>
          An owner cannot change it
        </Checkbox>
      </div>
    </div>
  );
}

function Row({ name, feature, reason, isOn, onChange }: RowProps) {
  const [isOpen, setOpen] = useState(false);
  const facts = [
    TYPES[feature.type],
    feature.type === "numeric" && `${feature.better === "lower" ? "less" : "more"} is better`,
    feature.always && "everyone cares",
    feature.fixed && "cannot be changed",
  ];
  return (
    <li className="feature">
      <div>
        <Checkbox checked={isOn} onChange={(on) => onChange(on ? feature : undefined)}>
          <strong>{label(name)}</strong> <small>{facts.filter(Boolean).join(" · ")}</small>
        </Checkbox>
        {reason && (isOpen || !isOn) && <small>{capital(reason)}</small>}
      </div>
      {isOn && (
        <Button
          kind="quiet"
          aria-label={`Adjust ${label(name)}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          Adjust
        </Button>
      )}
      {isOn && isOpen && <Settings feature={feature} onChange={onChange} />}
    </li>
  );
}

function NewTopic({ onAdd }: { onAdd(name: string): void }) {
  const [typed, setTyped] = useState("");
  function add(): void {
    if (typed.trim()) onAdd(typed.trim());
    setTyped("");
  }
  return (
    <div className="inline-form">
      <Input
        label="Something else that reviews talk about"
        placeholder="Such as view"
        value={typed}
        onChange={setTyped}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          add();
        }}
      />
      <Button onClick={add}>Add</Button>
    </div>
  );
}

export function FeaturesForm({ draft, base, definition, edit }: Editing) {
  const chosen = new Map(Object.entries(definition.features));
  const proposed = new Map([...Object.entries((base ?? draft.definition).features), ...chosen]);
  const first = new Set(Object.keys((base ?? draft.definition).features));
  const usedColumns = [...proposed]
    .filter(([name]) => first.has(name))
    .map(([name, feature]) => ("column" in feature && feature.column) || name);
  const spare = draft.items.columns.flatMap(({ name, feature, reason }) =>
    feature && !first.has(feature.name) && !usedColumns.includes(name) ? [{ ...feature, reason }] : [],
  );
  function set(name: string, feature: FeatureDefinition | undefined): void {
    const next = new Map(chosen);
    if (feature) next.set(name, feature);
    else next.delete(name);
    edit({ features: Object.fromEntries(next) });
  }
  const row = (name: string, feature: FeatureDefinition, reason?: string) => (
    <Row
      key={name}
      {...{ name, reason }}
      feature={chosen.get(name) ?? feature}
      isOn={chosen.has(name)}
      onChange={(next) => set(name, next)}
    />
  );
  const reasonFor = (name: string) =>
    draft.guesses.find(({ path }) => path[0] === "features" && path[1] === name)?.reason;
  return (
    <Card title="What customers care about" lead="Items are compared on everything that is ticked.">
      <ul className="rows">
        {[...proposed]
          .filter(([name]) => !spare.some((other) => other.name === name))
          .map(([name, feature]) => row(name, feature, base ? undefined : reasonFor(name)))}
      </ul>
      {spare.length > 0 && (
        <details>
          <summary>{counted(spare.length, "more column")} that you could add</summary>
          <ul className="rows">{spare.map(({ name, definition: feature, reason }) => row(name, feature, reason))}</ul>
        </details>
      )}
      {definition.reviews && (
        <NewTopic onAdd={(name) => chosen.has(name) || set(name, { type: "opinion", words: [name] })} />
      )}
    </Card>
  );
}
