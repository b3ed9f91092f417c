import type { UseMutationResult } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { withScheme } from "../../../core/urls.ts";
import { REPORTABLE_REASONS, SET_ASIDE_REASONS } from "../../../watches/pages/set-aside-reasons.ts";
import { shortUrl } from "../../../watches/service/reports/wording.ts";
import type { Watch, WatchEdit } from "../../../watches/service/schemas.ts";
import { statusOf } from "../../api-client/service-error.ts";
import { useParams } from "../address.ts";
import { Button, Checkbox, Field, Form, Input, Select, toggled } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import { ErrorNotice } from "../parts/states.tsx";
import { session } from "../session.ts";
import { createStore } from "../store.ts";
import { slug } from "../words.ts";
import { type AlertChoices, AlertsForm, alertChoicesOf, alertSettingsOf } from "./alerts-form.tsx";
import { INTERVALS } from "./wording.ts";

const lines = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

/** What a field that is left empty means, as its placeholder shows. */
const IF_EMPTY = { maxPages: "10000", delay: "1" };

const BROWSER_CHOICES: [Watch["browser"], string][] = [
  ["auto", "When they need it"],
  ["always", "Always, which is slower"],
  ["never", "Never"],
];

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
    priceSelectors: watch?.priceSelectors.join("\n") ?? "",
    browser: watch?.browser ?? "auto",
    maxPages: String(watch?.maxPages ?? ""),
    delay: watch ? String(watch.delayMs / 1000) : "",
    onlyBelow: watch?.onlyBelow ?? false,
    rankBy: watch?.rankBy ?? "terms",
    follow: watch?.follow ?? null,
    alsoReport: watch?.alsoReport ?? [],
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
  priceSelectors,
  maxPages,
  delay,
  ...rest
}: Typed): WatchEdit {
  return {
    ...rest,
    rivals: lines(rivals.replace(/[,;]?\s+|[,;](?=https?:|[\w-]+\.[a-z]{2})|[,;]$/g, "\n")).map(withScheme),
    mine: withScheme(mine) || null,
    include: lines(include),
    exclude: lines(exclude),
    ignore: { selectors: lines(selectors), text: lines(text) },
    priceSelectors: lines(priceSelectors),
    maxPages: Number(maxPages || IF_EMPTY.maxPages),
    delayMs: Math.round(Number(delay || IF_EMPTY.delay) * 1000),
  };
}

interface FormProps {
  typed: Typed;
  set(part: Partial<Typed>): void;
}

type LinesProps = FormProps & {
  name: "rivals" | "include" | "exclude" | "selectors" | "text" | "priceSelectors";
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

function Crawling(part: FormProps) {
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
          <Lines
            {...part}
            name="priceSelectors"
            label="Where prices stand"
            hint="CSS selectors, such as .day-rate. Only for prices that are not found."
          />
          <Select
            label="Open pages in a browser"
            value={typed.browser}
            options={BROWSER_CHOICES}
            onChange={(browser) => set({ browser: browser as Typed["browser"] })}
          />
          <Input
            label="Most pages of one site"
            type="number"
            min={1}
            placeholder={IF_EMPTY.maxPages}
            value={typed.maxPages}
            onChange={(maxPages) => set({ maxPages })}
          />
          <Input
            label="Seconds between pages"
            type="number"
            min={0}
            step="any"
            placeholder={IF_EMPTY.delay}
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
        <h3>Also tell me of</h3>
        {REPORTABLE_REASONS.map((reason) => (
          <Checkbox
            key={reason}
            checked={typed.alsoReport.includes(reason)}
            onChange={(isOn) => set({ alsoReport: toggled(typed.alsoReport, reason, isOn) })}
          >
            {SET_ASIDE_REASONS[reason]}
          </Checkbox>
        ))}
      </div>
    </details>
  );
}

function Followed({ typed: { follow }, set }: FormProps) {
  if (!follow) return null;
  return (
    <Card
      title={`Your rivals in “${follow.market}”`}
      lead="At each check, the watch follows whoever they are by then."
      actions={<Button onClick={() => set({ follow: null })}>Stop following</Button>}
    >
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
  /** Sends a test alert. The form saves first, so that new targets get one too. */
  test?: UseMutationResult<unknown, Error, void>;
}

/** What the user has changed, and the watch as it stood when they began. */
interface Draft {
  base?: Watch;
  typed: Partial<Typed>;
  choices: Partial<AlertChoices>;
}

const UNTOUCHED: Draft = { typed: {}, choices: {} };

/** Unsaved settings by watch, which outlast a visit to another tab. */
const drafts = createStore<Record<string, Draft>>({});
session.subscribe(() => drafts.set({}));

export function WatchForm({ watch, action, submit, test }: WatchFormProps) {
  const params = useParams();
  const offered = { mine: params.get("mine") ?? "", rivals: params.get("rival") ?? "" };
  const [newDraft, setNewDraft] = useState<Draft>({ ...UNTOUCHED, typed: offered });
  const key = watch && `${watch.name} ${watch.createdAt}`;
  const held = drafts.use();
  const draft = key ? (held[key] ?? UNTOUCHED) : newDraft;
  const setDraft = (next: Draft) => (key ? drafts.set({ ...drafts.get(), [key]: next }) : setNewDraft(next));
  const isUnsaved = watch !== undefined && draft !== UNTOUCHED;
  const base = draft.base ?? watch;
  const typed = { ...typedFrom(base), ...draft.typed };
  const choices = { ...alertChoicesOf(base), ...draft.choices };
  const part: FormProps = {
    typed,
    set: (changed) => setDraft({ ...draft, base, typed: { ...draft.typed, ...changed } }),
  };
  const saved = base?.alerts ?? [];
  const name = slug(typed.name) || slug(shortUrl(settingsOf(typed).rivals?.[0] ?? "")) || "rivals";
  // A second click can come before the button is drawn as disabled.
  const isSending = useRef(false);

  function setChoices(next: AlertChoices): void {
    const changed = Object.entries(next).filter(([member, value]) => value !== choices[member as keyof AlertChoices]);
    setDraft({ ...draft, base, choices: { ...draft.choices, ...Object.fromEntries(changed) } });
  }

  /** Saves the user's changes on top of one version of the watch. */
  async function send(onto?: Watch): Promise<boolean> {
    if (isSending.current) return false;
    isSending.current = true;
    const body = {
      ...(onto ? { revision: onto.revision } : { name }),
      ...settingsOf({ ...typedFrom(onto), ...draft.typed }),
      ...alertSettingsOf(onto?.alerts ?? [], { ...alertChoicesOf(onto), ...draft.choices }),
    };
    // The action shows its own error.
    const isSaved = await action.mutateAsync(body).then(
      () => true,
      () => false,
    );
    if (isSaved) setDraft(UNTOUCHED);
    isSending.current = false;
    return isSaved;
  }

  async function sendTest(): Promise<void> {
    if (!isUnsaved || (await send(base))) test?.mutate();
  }

  return (
    <Form onSubmit={() => send(base)}>
      <Card title="Sites">
        <Lines
          {...part}
          name="rivals"
          label="Your rivals’ sites"
          hint="One URL to a line, such as rival.example."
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
              placeholder={name}
              hint={typed.name && typed.name !== name && `It will be called “${name}”.`}
              value={typed.name}
              onChange={(text) => part.set({ name: text })}
            />
          )}
        </div>
      </Card>
      <Followed {...part} />
      <AlertsForm saved={saved} choices={choices} onChange={setChoices} />
      <Crawling {...part} />
      {watch && statusOf(action.error) === 409 ? (
        <div className="notice bad" role="alert">
          <p>Somebody else changed this watch while you were editing, so nothing was saved.</p>
          <Button onClick={() => send(watch)}>Keep my changes on top of theirs</Button>
        </div>
      ) : (
        action.error && <ErrorNotice error={action.error} />
      )}
      <div className="actions">
        <Button type="submit" kind="primary" disabled={action.isPending}>
          {submit}
        </Button>
        {test && saved.length - choices.dropped.length + choices.added.length > 0 && (
          <Button disabled={action.isPending || test.isPending} onClick={sendTest}>
            {isUnsaved ? "Save and send a test" : "Send a test"}
          </Button>
        )}
        {isUnsaved && (
          <>
            <Button onClick={() => setDraft(UNTOUCHED)}>Discard changes</Button>
            <small>Your changes are not saved yet.</small>
          </>
        )}
      </div>
    </Form>
  );
}
