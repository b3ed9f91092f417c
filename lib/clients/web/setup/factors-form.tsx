import { capital, label } from "../../../core/wording.ts";
import type { FactorName } from "../../../markets/market-file/closest.ts";
import { type Option, Select } from "../parts/controls.tsx";
import { Card, Prose } from "../parts/page.tsx";
import { type Editing, reasonFor } from "./editing.ts";

const WEIGHTS: Option[] = [
  ["0", "Leave out"],
  ["0.5", "Counts half"],
  ["1", "Counts as usual"],
  ["2", "Counts double"],
  ["3", "Counts triple"],
];

export function FactorsForm({ draft, definition: { closest = {} }, edit }: Editing) {
  const factors = Object.keys({ ...draft.definition.closest, ...closest }) as FactorName[];
  if (factors.length === 0) return null;
  const weigh = (name: FactorName, weight: number) =>
    edit({ closest: { ...closest, [name]: { ...closest[name], weight: weight === 1 ? undefined : weight } } });
  return (
    <Card title="What makes a rival close" lead="Each counts for more or less in the list of closest rivals.">
      <ul className="rows">
        {factors.map((name) => (
          <li key={name}>
            <div>
              <strong>{label(name)}</strong>
              <small>
                <Prose text={capital(reasonFor(draft, "closest", name) ?? "")} />
              </small>
            </div>
            <Select
              label={`Weight of ${name}`}
              hideLabel
              value={String(closest[name]?.weight ?? 1)}
              options={WEIGHTS}
              onChange={(weight) => weigh(name, Number(weight))}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
