import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { withScheme } from "../../../core/urls.ts";
import type { Watch, WatchEdit } from "../../../watches/service/schemas.ts";
import { Button, Checkbox, Field, Form, Input, Select } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import { Failure } from "../parts/states.tsx";
import { slug } from "../words.ts";
import { AlertsForm, alertChoicesOf, alertSettingsOf } from "./alerts-form.tsx";
import { INTERVALS, siteName } from "./wording.ts";

const lines = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

/** The settings as they are typed. */
function typedFrom(watch?: Watch) {
  return {
    name: "",
    rivals: watch?.rivals.join("\n") ?? "",
    mine: watch?.mine ?? "",
    every: watch?.every ?? "1d",
    include: watch?.include.join("\n") ?? "",
    exclude: watch?.exclude.join("\n") ?? "",
    selectors: watch?.ignore.selectors.join("\n") ?? "",
    text: watch?.ignore.text.join("\n") ?? "",
    maxPages: String(watch?.maxPages ?? ""),
    delay: watch ? String(watch.delayMs / 1000) : "",
    onlyBelow: watch?.onlyBelow ?? false,
    rankBy: watch?.rankBy ?? "terms",
    follow: watch?.follow ?? null,
  };
}

type Typed = ReturnType<typeof typedFrom>;

function settingsOf({
  name: _,
  rivals,
  mine,
  include,
  exclude,
  selectors,
  text,
  maxPages,
  delay,
  ...rest
}: Typed): WatchEdit {
  return {
    ...rest,
    rivals: lines(rivals.replace(/[,;] +/g, "\n")).map(withScheme),
    mine: withScheme(mine) || null,
    include: lines(include),
    exclude: lines(exclude),
    ignore: { selectors: lines(selectors), text: lines(text) },
    maxPages: maxPages ? Number(maxPages) : undefined,
    delayMs: delay ? Math.round(Number(delay) * 1000) : undefined,
  };
}

interface Part {
  typed: Typed;
  set(part: Partial<Typed>): void;
}

type LinesProps = Part & {
  name: "rivals" | "include" | "exclude" | "selectors" | "text";
  label: string;
  hint: string;
  required?: boolean;
};

function Lines({ typed, set, name, label, hint, required }: LinesProps) {
  return (
    <Field label={label} hint={hint}>
      {(props) => (
        <textarea
          {...props}
          rows={3}
          spellCheck={false}
          required={required}
          value={typed[name]}
          onChange={({ target }) => set({ [name]: target.value })}
        />
      )}
    </Field>
  );
}

function Crawling(part: Part) {
  const { typed, set } = part;
  return (
    <details className="card">
      <summary>Which pages to read, and what to ignore</summary>
      <div className="stack">
        <div className="fields halves">
          <Lines {...part} name="include" label="Only these paths" hint="One to a line, such as /rooms/." />
          <Lines {...part} name="exclude" label="Never these paths" hint="One to a line, such as /blog/." />
          <Lines {...part} name="selectors" label="Parts of pages to ignore" hint="CSS selectors, such as .weather." />
          <Lines
            {...part}
            name="text"
            label="Text to ignore"
            hint="Regular expressions, such as \d+ people are looking."
          />
          <Input
            label="Most pages of one site"
            type="number"
            min={1}
            placeholder="10000"
            value={typed.maxPages}
            onChange={(maxPages) => set({ maxPages })}
          />
          <Input
            label="Seconds between pages"
            type="number"
            min={0}
            step="any"
            placeholder="1"
            value={typed.delay}
            onChange={(delay) => set({ delay })}
          />
        </div>
        <Checkbox checked={typed.onlyBelow} onChange={(onlyBelow) => set({ onlyBelow })}>
          Stay below each address, as for a rival’s page on a marketplace
        </Checkbox>
        <Checkbox
          checked={typed.rankBy === "concepts"}
          onChange={(isOn) => set({ rankBy: isOn ? "concepts" : "terms" })}
        >
          Rank their pages by the ideas that you lack, rather than the words
        </Checkbox>
      </div>
    </details>
  );
}

function Followed({ typed: { follow }, set }: Part) {
  if (!follow) return null;
  return (
    <Card title={`Your rivals in “${follow.market}”`} lead="At each check, the watch follows whoever they are by then.">
      <div className="fields">
        <Select
          label="How many"
          value={String(follow.k)}
          options={["3", "5", "10", "20"].map((k) => [k, k])}
          onChange={(k) => set({ follow: { ...follow, k: Number(k) } })}
        />
      </div>
      <Checkbox checked={follow.crawl} onChange={(crawl) => set({ follow: { ...follow, crawl } })}>
        Read their web sites too
      </Checkbox>
    </Card>
  );
}

interface WatchFormProps {
  watch?: Watch;
  action: UseMutationResult<unknown, Error, object>;
  submit: string;
}

export function WatchForm({ watch, action, submit }: WatchFormProps) {
  const [typed, setTyped] = useState(typedFrom(watch));
  const [choices, setChoices] = useState(alertChoicesOf(watch));
  const part: Part = { typed, set: (changed) => setTyped({ ...typed, ...changed }) };
  const saved = watch?.alerts ?? [];
  const settings = settingsOf(typed);
  const suggested = slug(siteName(settings.rivals?.[0] ?? ""));

  function send(): void {
    const name = watch ? undefined : typed.name || suggested || "rivals";
    const body = { name, ...settings, ...alertSettingsOf(saved, choices) };
    action.mutate(body, { onSuccess: () => setChoices({ ...choices, dropped: [], added: [] }) });
  }

  return (
    <Form onSubmit={send}>
      <Card title="Sites">
        <Lines
          {...part}
          name="rivals"
          label="Your rivals’ sites"
          hint="One address to a line, such as rival.example."
          required={!typed.follow}
        />
        <Input
          label="Your own site"
          hint="Optional. With it, you also learn what they say that you don’t."
          inputMode="url"
          value={typed.mine}
          onChange={(mine) => part.set({ mine })}
        />
        <div className="fields">
          <Select label="How often" value={typed.every} options={INTERVALS} onChange={(every) => part.set({ every })} />
          {!watch && (
            <Input
              label="Name of the watch"
              placeholder={suggested}
              value={typed.name}
              onChange={(name) => part.set({ name: slug(name) })}
            />
          )}
        </div>
      </Card>
      <Followed {...part} />
      <AlertsForm saved={saved} choices={choices} onChange={setChoices} />
      <Crawling {...part} />
      {action.error && <Failure error={action.error} />}
      <div className="actions">
        <Button type="submit" kind="primary" disabled={action.isPending}>
          {submit}
        </Button>
      </div>
    </Form>
  );
}
