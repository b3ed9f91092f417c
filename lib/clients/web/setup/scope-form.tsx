import { useState } from "react";
import { capital, label, spoken } from "../../../core/wording.ts";
import type { ColumnKind, DraftTable } from "../../../markets/draft/schema.ts";
import type { ScopeDefinition } from "../../../markets/market-file/definition.ts";
import { Input, type Option, RemoveButton, Select, toggled } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import { conditionText } from "../words.ts";
import type { Editing } from "./editing.ts";

const columnsOf = (items: DraftTable | undefined, ...kinds: ColumnKind[]): Option[] =>
  (items?.columns ?? []).filter(({ kind }) => kinds.includes(kind)).map(({ name }) => [name, name]);

interface RuleProps {
  text: string;
  amount?: { value: number; unit: string; onChange(value: number): void };
  onRemove(): void;
}

function Rule({ text, amount, onRemove }: RuleProps) {
  return (
    <li>
      <div className="amount">
        {text}
        {amount && (
          <>
            <input
              type="number"
              aria-label={`${text}, in ${amount.unit}`}
              required
              min={0.01}
              step="any"
              defaultValue={amount.value}
              onChange={({ target }) => target.validity.valid && amount.onChange(target.valueAsNumber)}
            />
            {amount.unit}
          </>
        )}
      </div>
      <RemoveButton label={`Remove the rule: ${text}`} onClick={onRemove} />
    </li>
  );
}

export function ScopeForm({ items, definition: { scope = {} }, edit }: Editing) {
  const set = (part: ScopeDefinition) => edit({ scope: { ...scope, ...part } });
  const setIn = (key: "same" | "different" | "where", entry: string, isOn: boolean) =>
    set({ [key]: toggled(scope[key] ?? [], entry, isOn) });
  const { near, within = {} } = scope;
  const comparable = columnsOf(items, "category", "label", "boolean", "number");
  return (
    <Card
      title="Who counts as a rival"
      lead="Only for what rules a rival out, such as having the same owner. You can switch these off later."
    >
      <ul className="rows">
        {(["same", "different"] as const).flatMap((key) =>
          scope[key]?.map((column) => (
            <Rule
              key={key + column}
              text={`${capital(key)} ${spoken(column)}`}
              onRemove={() => setIn(key, column, false)}
            />
          )),
        )}
        {Object.entries(within).map(([column, gap]) => (
          <Rule
            key={column}
            text={`${label(column)} within`}
            amount={{
              value: Number.parseFloat(gap),
              unit: "%",
              onChange: (value) => set({ within: { ...within, [column]: `${value}%` } }),
            }}
            onRemove={() =>
              set({ within: Object.fromEntries(Object.entries(within).filter(([other]) => other !== column)) })
            }
          />
        ))}
        {near && (
          <Rule
            text="No further away than"
            amount={{ value: near.km, unit: "km", onChange: (km) => set({ near: { ...near, km } }) }}
            onRemove={() => set({ near: undefined })}
          />
        )}
        {scope.where?.map((condition) => (
          <Rule
            key={condition}
            text={capital(conditionText(condition))}
            onRemove={() => setIn("where", condition, false)}
          />
        ))}
      </ul>
      <div className="fields">
        <Select
          label="Add: has the same"
          none="Choose a column"
          value=""
          options={comparable}
          onChange={(column) => setIn("same", column, true)}
        />
        <Select
          label="Add: has a different"
          none="Choose a column"
          value=""
          options={comparable}
          onChange={(column) => setIn("different", column, true)}
        />
        <Select
          label="Add: has a similar"
          none="Choose a column"
          value=""
          options={columnsOf(items, "number")}
          onChange={(column) => set({ within: { ...within, [column]: "50%" } })}
        />
      </div>
    </Card>
  );
}

export function PortfolioForm({ items, definition: { portfolio = {} }, edit }: Editing) {
  const [saved, ...others] = Object.entries(portfolio);
  const [column, setColumn] = useState(saved?.[0] ?? "");
  const [typed, setTyped] = useState([saved?.[1] ?? []].flat().join("; "));
  function set(nextColumn: string, nextTyped: string): void {
    setColumn(nextColumn);
    setTyped(nextTyped);
    const values = nextTyped.split(";").flatMap((value) => value.trim() || []);
    edit({
      portfolio: nextColumn && values.length > 0 ? Object.fromEntries([[nextColumn, values], ...others]) : undefined,
    });
  }
  const example = items?.columns.find(({ name }) => name === column)?.examples[0];
  return (
    <Card title="Which items are yours" lead="Optional. With several of your own, you get one table of them all.">
      <div className="fields">
        <Select
          label="Mine are those whose"
          none="None are mine"
          value={column}
          options={columnsOf(items, "category", "label", "number")}
          onChange={(chosen) => set(chosen, typed)}
        />
        {column && (
          <Input
            label="Is"
            hint="Put a semicolon between several."
            placeholder={example}
            required
            value={typed}
            onChange={(text) => set(column, text)}
          />
        )}
      </div>
    </Card>
  );
}
