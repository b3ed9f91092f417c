import { useState } from "react";
import { columnKey } from "../../../core/column-key.ts";
import { capital, counted, label } from "../../../core/wording.ts";
import type { FeatureDefinition } from "../../../markets/market-file/definition.ts";
import { Button, Checkbox, Input, Select } from "../parts/controls.tsx";
import { Card, Prose } from "../parts/page.tsx";
import { type Editing, reasonFor } from "./editing.ts";

const TYPES = {
  numeric: "A number",
  binary: "Yes or no",
  ordinal: "Ordered levels",
  categorical: "Kinds or options",
  opinion: "From reviews",
};

const WAYS = { higher: "more is better", lower: "less is better", unknown: "which way is better?" };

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
  columns: string[];
  onChange(feature: FeatureDefinition | undefined): void;
}

function Settings({ name, feature, columns, onChange }: Omit<RowProps, "isOn">) {
  const set = (part: object) => onChange({ ...feature, ...part });
  return (
    <div className="fields">
      {feature.type !== "opinion" && (
        <Select
          label="Read from the column"
          value={feature.column ?? columns.find((column) => columnKey(column) === columnKey(name)) ?? name}
          options={columns.map((column) => [column, column])}
          onChange={(column) => set({ column })}
        />
      )}
      {feature.type === "numeric" && !feature.demand && (
        <Select
          label="Customers prefer"
          value={feature.better ?? "higher"}
          options={[
            ["higher", "More"],
            ["lower", "Less"],
            ["unknown", "Neither, or it is not known"],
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

function Row({ name, feature, reason, isOn, columns, onChange }: RowProps) {
  const [isOpen, setOpen] = useState(false);
  const facts = [
    TYPES[feature.type],
    feature.type === "numeric" && WAYS[feature.better ?? "higher"],
    feature.always && "everyone cares",
    feature.fixed && "cannot be changed",
  ];
  return (
    <li className="feature">
      <div>
        <Checkbox checked={isOn} onChange={(on) => onChange(on ? feature : undefined)}>
          <strong>{label(name)}</strong> <small>{facts.filter(Boolean).join(" · ")}</small>
        </Checkbox>
        {reason && (isOpen || !isOn) && (
          <small>
            <Prose text={capital(reason)} />
          </small>
        )}
      </div>
      {isOn &&
        feature.type === "numeric" &&
        feature.better === "unknown" &&
        (["higher", "lower"] as const).map((better) => (
          <Button
            key={better}
            kind="quiet"
            aria-label={`${label(name)}: ${WAYS[better]}`}
            onClick={() => onChange({ ...feature, better })}
          >
            {better === "higher" ? "More" : "Less"}
          </Button>
        ))}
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
      {isOn && isOpen && <Settings {...{ name, feature, columns, onChange }} />}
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
        onBlur={add}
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

interface FeaturesFormProps extends Editing {
  setAside: Record<string, FeatureDefinition>;
  onSetAside(features: Record<string, FeatureDefinition>): void;
}

export function FeaturesForm({ setAside, onSetAside, ...editing }: FeaturesFormProps) {
  const { draft, items, proposed, definition, edit } = editing;
  const chosen = new Map(Object.entries(definition.features));
  const usedColumns = Object.entries(proposed.features).map(([name, feature]) =>
    columnKey(("column" in feature && feature.column) || name),
  );
  const spare = (items?.columns ?? []).flatMap(({ name, feature, reason }) =>
    feature && !(feature.name in proposed.features) && !usedColumns.includes(columnKey(name))
      ? [{ ...feature, reason }]
      : [],
  );
  const known = new Map([
    ...Object.entries(proposed.features),
    ...spare.map(({ name, definition: feature }) => [name, feature] as const),
    ...Object.entries(setAside),
    ...chosen,
  ]);
  function set(name: string, feature: FeatureDefinition | undefined): void {
    const next = new Map(chosen);
    if (feature) next.set(name, feature);
    else {
      onSetAside({ ...setAside, [name]: chosen.get(name) as FeatureDefinition });
      next.delete(name);
    }
    edit({ features: Object.fromEntries(next) });
  }
  function addTopic(typed: string): void {
    const name = [...known.keys()].find((other) => columnKey(other) === columnKey(typed)) ?? typed;
    set(name, known.get(name) ?? { type: "opinion", words: [typed] });
  }
  const columns = items?.columns.map(({ name }) => name) ?? [];
  const row = (name: string, reason?: string) => (
    <Row
      key={name}
      {...{ name, reason, columns }}
      feature={known.get(name) as FeatureDefinition}
      isOn={chosen.has(name)}
      onChange={(next) => set(name, next)}
    />
  );
  return (
    <Card title="What customers care about" lead="Items are compared on everything that is ticked.">
      <ul className="rows">
        {[...known.keys()]
          .filter((name) => !spare.some((other) => other.name === name))
          .map((name) => row(name, reasonFor(draft, "features", name)))}
      </ul>
      {spare.length > 0 && (
        <details>
          <summary>{counted(spare.length, "more column")} that you could add</summary>
          <ul className="rows">{spare.map(({ name, reason }) => row(name, reason))}</ul>
        </details>
      )}
      {definition.reviews && <NewTopic onAdd={addTopic} />}
    </Card>
  );
}
