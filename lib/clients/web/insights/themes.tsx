import { useId, useState } from "react";
import { capital, counted } from "../../../core/wording.ts";
import type { ListedTheme, Opinions, Theme } from "../../../markets/insights/schemas.ts";
import type { ThemeChange } from "../../../markets/insights/themes/edits.ts";
import { ThemeTable } from "../../../markets/insights/themes/table.tsx";
import { themesOn } from "../../../markets/insights/themes/wording.ts";
import { themeName } from "../../../markets/insights/wording.ts";
import { addTopic } from "../../api-client/add-topic.ts";
import { client } from "../client.ts";
import { useMarket } from "../markets/market.ts";
import { Button, Form, Input, RemoveButton, Select } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import { useAction, useGet } from "../parts/queries.ts";
import { toast } from "../parts/toast.tsx";
import { useMayEdit } from "../session.ts";

const SHOWN_AT_FIRST = { negative: 8, positive: 4 };

function useChange() {
  const { market } = useMarket();
  return useAction(({ theme, ...body }: ThemeChange & { theme: string }) =>
    client.call("PATCH /v1/markets/{market}/themes", { market, query: { theme }, body }),
  );
}

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

function ThemeDialog({ theme, all, onClose }: { theme: Theme; all: ListedTheme[]; onClose(): void }) {
  const [name, setName] = useState(theme.name);
  const [into, setInto] = useState("");
  const change = useChange();
  const id = useId();
  const save = (how: ThemeChange) => change.mutate({ theme: theme.id, ...how }, { onSuccess: onClose });
  const others = all.filter(
    (one) => one.id !== theme.id && one.polarity === theme.polarity && !one.hidden && !one.into,
  );
  return (
    <dialog ref={open} aria-labelledby={id} onClose={onClose}>
      <Form
        onSubmit={() => save({ name: name === theme.name ? undefined : name.trim() || null, into: into || undefined })}
      >
        <div className="card-head">
          <h2 id={id}>Change the theme</h2>
          <RemoveButton label="Close" onClick={onClose} />
        </div>
        <Input
          label="Name"
          hint="Empty it for the reviewer’s own words."
          maxLength={100}
          value={name}
          onChange={setName}
        />
        <Select
          label="Merge into"
          none="No other theme"
          value={into}
          options={others.map((one) => [one.id, capital(one.name)])}
          onChange={setInto}
        />
        <div className="actions">
          <Button kind="primary" type="submit" disabled={change.isPending}>
            Save
          </Button>
          <Button disabled={change.isPending} onClick={() => save({ hidden: true })}>
            Hide this theme
          </Button>
        </div>
      </Form>
    </dialog>
  );
}

function PutAway({ all }: { all: ListedTheme[] }) {
  const change = useChange();
  const away = all.filter(({ hidden, into }) => hidden || into);
  if (away.length === 0) return null;
  return (
    <div className="scope-line">
      <span className="muted">Hidden or merged</span>
      <ul className="chips">
        {away.map(({ id, name, into }) => (
          <li key={id} className="chip">
            {name}
            {into && <small>in {all.find((other) => other.id === into)?.name}</small>}
            <RemoveButton
              label={`Bring back: ${name}`}
              onClick={() => change.mutate({ theme: id, hidden: false, into: null })}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Themes({ opinions }: { opinions: Opinions }) {
  const { market, version } = useMarket();
  const mayEdit = useMayEdit();
  const all =
    useGet("GET /v1/markets/{market}/themes", { market }, { stamp: version, enabled: mayEdit }).data?.themes ?? [];
  const [showsAll, setShowsAll] = useState(false);
  const [edited, setEdited] = useState<Theme>();
  const promote = useAction(async (theme: Theme) => {
    await addTopic(client, market, theme);
    toast({ text: `${themeName(theme)} is now a topic.` });
  });
  const sides = (["negative", "positive"] as const).map((side) => {
    const themes = themesOn(side, opinions);
    const first = themes.filter(({ trend }, at) => at < SHOWN_AT_FIRST[side] || (trend && side === "negative"));
    return {
      name: side === "negative" ? "Complaint" : "Praise",
      themes: showsAll ? themes : first,
      count: themes.length,
    };
  });
  const count = sides[0].count + sides[1].count;
  const controls = (theme: Theme) => (
    <>
      <Button kind="quiet" aria-label={`Edit: ${theme.name}`} onClick={() => setEdited(theme)}>
        Edit
      </Button>
      {!theme.feature && (
        <Button
          kind="quiet"
          aria-label={`Make it a topic: ${theme.name}`}
          disabled={promote.isPending}
          onClick={() => promote.mutate(theme)}
        >
          {promote.isPending && promote.variables.id === theme.id ? "Building…" : "Make it a topic"}
        </Button>
      )}
    </>
  );
  if (count === 0 && !all.some(({ hidden }) => hidden)) return null;
  return (
    <Card
      title="Why they say it"
      lead="Themes gather the remarks that say the same, in any wording or language. Shares are of written reviews."
      actions={
        (showsAll || sides.some((side) => side.themes.length < side.count)) && (
          <Button onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show the commonest" : `Show all ${counted(count, "theme")}`}
          </Button>
        )
      }
    >
      {sides.map(({ name, themes }) => (
        <ThemeTable
          key={name}
          name={name}
          themes={themes}
          opinions={opinions}
          controls={mayEdit ? controls : undefined}
        />
      ))}
      {mayEdit && <PutAway all={all} />}
      {edited && <ThemeDialog theme={edited} all={all} onClose={() => setEdited(undefined)} />}
    </Card>
  );
}
