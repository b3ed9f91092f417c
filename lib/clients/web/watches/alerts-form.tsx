import { capital } from "../../../core/wording.ts";
import { type SendAt, WEEKDAYS } from "../../../watches/alerts/calendar.ts";
import type { AlertKind, NewTarget, ShownTarget, Watch } from "../../../watches/service/schemas.ts";
import { Button, Checkbox, Input, type Option, RemoveButton, Select, toggled } from "../parts/controls.tsx";
import { Card, numbered } from "../parts/page.tsx";
import { NEWS } from "./wording.ts";

const TARGETS = {
  email: { name: "E-mail", label: "E-mail address", placeholder: "you@example.com" },
  slack: { name: "Slack", label: "Slack webhook URL", placeholder: "https://hooks.slack.com/services/…" },
  teams: {
    name: "Teams",
    label: "Teams workflow URL",
    placeholder: "From the workflow “Send webhook alerts to a channel”",
  },
  discord: { name: "Discord", label: "Discord webhook URL", placeholder: "https://discord.com/api/webhooks/…" },
  webhook: { name: "Webhook", label: "Webhook URL", placeholder: "https://" },
};

const DIGESTS: Option[] = [
  ["daily", "In a daily digest"],
  ["weekly", "In a weekly digest"],
];

const BRIEFS: Option[] = [
  ["weekly", "Every week"],
  ["monthly", "On the 1st of each month"],
];

export interface AlertChoices {
  /** The ids of saved targets that are to go. */
  dropped: string[];
  added: { type: keyof typeof TARGETS; to: string }[];
  alertOn: AlertKind[];
  digest: Watch["digest"];
  /** Absent for a watch that follows no item, and so has no brief. */
  brief?: Watch["brief"];
  sendAt: SendAt;
  /** As it is typed. */
  minPriceMove: string;
}

const ALL_NEWS = Object.keys(NEWS).filter((kind) => kind !== "offers" && kind !== "shifts") as AlertKind[];

export function alertChoicesOf(watch?: Watch): AlertChoices {
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return {
    dropped: [],
    added: [],
    alertOn: watch?.alertOn ?? ALL_NEWS.filter((kind) => kind !== "outage"),
    digest: watch?.digest ?? null,
    brief: watch?.follow ? watch.brief : undefined,
    minPriceMove: String(watch?.minPriceMove || ""),
    sendAt: watch?.digest || watch?.brief ? watch.sendAt : { weekday: "monday", time: "08:00", timeZone: ownZone },
  };
}

export function alertSettingsOf(
  saved: ShownTarget[],
  { dropped, added, sendAt, minPriceMove, ...settings }: AlertChoices,
) {
  const alerts = [
    ...saved.filter(({ id }) => !dropped.includes(id)).map(({ id }): NewTarget => ({ type: "saved", id })),
    ...added.map(({ type, to }): NewTarget => (type === "email" ? { type, address: to } : { type, url: to })),
  ];
  return {
    alerts,
    ...settings,
    minPriceMove: Number(minPriceMove),
    sendAt: settings.digest || settings.brief ? sendAt : undefined,
  };
}

function Sending({
  choices: { digest, brief, sendAt },
  set,
}: {
  choices: AlertChoices;
  set(part: Partial<AlertChoices>): void;
}) {
  const setTime = (part: Partial<SendAt>) => set({ sendAt: { ...sendAt, ...part } });
  return (
    <div className="fields">
      <Select
        label="Send the news"
        none="As it is found"
        options={DIGESTS}
        value={digest ?? ""}
        onChange={(chosen) => set({ digest: (chosen || null) as Watch["digest"] })}
      />
      {brief !== undefined && (
        <Select
          label="Send the brief"
          none="Never"
          options={BRIEFS}
          value={brief ?? ""}
          onChange={(chosen) => set({ brief: (chosen || null) as Watch["brief"] })}
        />
      )}
      {[digest, brief].includes("weekly") && (
        <Select
          label="Day"
          options={WEEKDAYS.map((day) => [day, capital(day)])}
          value={sendAt.weekday}
          onChange={(day) => setTime({ weekday: day as SendAt["weekday"] })}
        />
      )}
      {(digest || brief) && (
        <>
          <Input label="Time" type="time" required value={sendAt.time} onChange={(time) => setTime({ time })} />
          <Select
            label="Time zone"
            options={Intl.supportedValuesOf("timeZone").map((zone) => [zone, zone])}
            value={sendAt.timeZone}
            onChange={(timeZone) => setTime({ timeZone })}
          />
        </>
      )}
    </div>
  );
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
      <Sending choices={choices} set={set} />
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
              {kind === "values" && ", and shifts in reviews"}
            </Checkbox>
          ))}
          <Input
            label="Smallest price move, in per cent"
            type="number"
            min={0}
            max={100}
            step="any"
            placeholder="Any"
            value={choices.minPriceMove}
            onChange={(minPriceMove) => set({ minPriceMove })}
          />
        </div>
      </details>
    </Card>
  );
}
