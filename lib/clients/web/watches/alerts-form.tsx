import { capital } from "../../../core/wording.ts";
import type { NewsKind, NewTarget, ShownTarget } from "../../../watches/service/schemas.ts";
import { Button, Checkbox, Input, RemoveButton, toggled } from "../parts/controls.tsx";
import { Card, numbered } from "../parts/page.tsx";
import { NEWS } from "./wording.ts";

const TARGETS = {
  email: { name: "E-mail", label: "E-mail address", placeholder: "you@example.com" },
  slack: { name: "Slack", label: "Slack webhook address", placeholder: "https://hooks.slack.com/services/…" },
  webhook: { name: "Webhook", label: "Webhook address", placeholder: "https://" },
};

export interface AlertChoices {
  /** The ids of saved targets that are to go. */
  dropped: string[];
  added: { type: keyof typeof TARGETS; to: string }[];
  alertOn: NewsKind[];
}

export const ALL_NEWS = Object.keys(NEWS) as NewsKind[];

export function targetsOf(saved: ShownTarget[], { dropped, added }: AlertChoices): NewTarget[] {
  return [
    ...saved.filter(({ id }) => !dropped.includes(id)).map(({ id }): NewTarget => ({ type: "saved", id })),
    ...added.map(({ type, to }): NewTarget => (type === "email" ? { type, address: to } : { type, url: to })),
  ];
}

interface AlertsFormProps {
  saved: ShownTarget[];
  choices: AlertChoices;
  onChange(choices: AlertChoices): void;
}

export function AlertsForm({ saved, choices, onChange }: AlertsFormProps) {
  const { dropped, added, alertOn } = choices;
  const set = (part: Partial<AlertChoices>) => onChange({ ...choices, ...part });
  return (
    <Card title="Alerts" lead="Optional. They go out only when there is news.">
      <ul className="rows">
        {saved
          .filter(({ id }) => !dropped.includes(id))
          .map(({ id, label }) => (
            <li key={id}>
              <div>{capital(label)}</div>
              <RemoveButton label={`Remove ${label}`} onClick={() => set({ dropped: [...dropped, id] })} />
            </li>
          ))}
        {numbered(added).map(([at, { type, to }]) => (
          <li key={at}>
            <Input
              label={TARGETS[type].label}
              placeholder={TARGETS[type].placeholder}
              type={type === "email" ? "email" : "url"}
              required
              autoFocus
              value={to}
              onChange={(typed) => set({ added: added.with(at, { type, to: typed }) })}
            />
            <RemoveButton
              label={`Remove this ${TARGETS[type].label}`}
              onClick={() => set({ added: added.toSpliced(at, 1) })}
            />
          </li>
        ))}
      </ul>
      <div className="actions">
        {(Object.keys(TARGETS) as (keyof typeof TARGETS)[]).map((type) => (
          <Button
            key={type}
            icon="plus"
            aria-label={`Add ${TARGETS[type].name}`}
            onClick={() => set({ added: [...added, { type, to: "" }] })}
          >
            {TARGETS[type].name}
          </Button>
        ))}
      </div>
      <details>
        <summary>What is worth an alert</summary>
        <div className="fields">
          {ALL_NEWS.map((kind) => (
            <Checkbox
              key={kind}
              checked={alertOn.includes(kind)}
              onChange={(isOn) => set({ alertOn: toggled(alertOn, kind, isOn) })}
            >
              {capital(NEWS[kind][1])}
            </Checkbox>
          ))}
        </div>
      </details>
    </Card>
  );
}
