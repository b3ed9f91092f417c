import { useState } from "react";
import type { MarketStatus } from "../../../api/markets/schemas.ts";
import { capital, listed } from "../../../core/wording.ts";
import type { Draft } from "../../../markets/draft/schema.ts";
import { statusOf } from "../../api-client/service-error.ts";
import { Button, Form } from "../parts/controls.tsx";
import { Card, Heading } from "../parts/page.tsx";
import { STEADY, useGet } from "../parts/queries.ts";
import { ErrorNotice, Loading } from "../parts/states.tsx";
import { slug } from "../words.ts";
import { DraftForm } from "./draft-form.tsx";
import { DropZone } from "./drop-zone.tsx";
import { saveMarketFile } from "./market-file.ts";
import { MarketName } from "./market-name.tsx";
import { Encodings, Pile, withDropped } from "./pile.tsx";
import { Questions } from "./questions.tsx";
import { withoutLooseEnds } from "./settings.ts";
import { useBuild } from "./use-build.ts";
import { type Served, useDrafting, useOwnFile } from "./use-drafting.ts";
import { useWork, workUnder } from "./work.ts";

const NEW_MARKET = "";
const ROLES = { items: "items", reviews: "reviews", segments: "searches or survey", unused: "not used" };

const HEADINGS = {
  new: {
    title: "Start a market",
    lead: "Bring the exports that you have: items, reviews or both. Compset works out the rest.",
  },
  upload: {
    title: "Upload new data",
    lead: "New items replace the old items, and new reviews the old reviews. The settings stay.",
  },
  settings: { title: "Change the settings", lead: "The market is built again from the files that it has." },
};

function contentsOf(draft: Draft | undefined, name: string): string {
  const roles = draft?.tables.filter(({ file }) => file === name).map(({ role }) => ROLES[role]);
  return capital(listed([...new Set(roles)]));
}

interface SetupFormProps {
  workKey: string;
  market?: string;
  served?: Served;
  hasDropZone: boolean;
}

function SetupForm({ workKey, market, served, hasDropZone }: SetupFormProps) {
  const handle = useWork(workKey);
  const { work, latest, update, discard } = handle;
  const { pile, set, draft, edited } = work;
  const drafting = useDrafting(handle, served, hasDropZone);
  const build = useBuild(handle, served);
  const { data: own, error: ownError } = useOwnFile(pile);
  const [restarts, setRestarts] = useState(0);
  // Files called "listings" or "export" say less of their market than its kind does.
  const isUnnamed = draft?.guesses.some(({ path }) => path[0] === "market");
  const typedName = work.name ?? own?.market ?? (isUnnamed ? edited?.domain : edited?.market) ?? "";
  const name = market ?? slug(typedName);
  const naming = !market && (
    <MarketName ownUpload={work.knownUpload} typed={typedName} onChange={(typed) => update({ name: typed })} />
  );
  const finished = () => withoutLooseEnds({ ...(latest().edited as NonNullable<typeof edited>), market: name });
  const questions = own || drafting.isPending ? [] : drafting.questions;
  const hasForm =
    drafting.questions.length === 0 && !own && !ownError && draft && edited && (pile.length > 0 || !hasDropZone);

  function change(part: Parameters<typeof drafting.change>[0]): void {
    build.reset();
    drafting.change(part);
  }
  function settle(key: string, value: string): void {
    build.reset();
    drafting.settle(key, value);
  }
  function startOver(): void {
    discard();
    setRestarts(restarts + 1);
    change({});
  }

  return (
    <Form onSubmit={() => build.start(name, own ? { own } : { definition: finished() })} ignoresEnter>
      {hasDropZone && (
        <DropZone onFiles={(dropped) => change({ pile: withDropped(pile, dropped) })}>
          CSV, Excel, JSON, Parquet or a zip of them. If you have a market file, drop that in too.
        </DropZone>
      )}
      {pile.length > 0 && (
        <Card title="Your files">
          <Pile
            pile={pile}
            describe={(file) => (file === own?.file.name ? "Market file" : contentsOf(draft, file))}
            onChange={(changed) => change({ pile: changed })}
          />
          <Encodings pile={pile} set={set} error={drafting.error} onChange={settle} />
          {own && naming}
        </Card>
      )}
      {ownError && <ErrorNotice error={ownError} />}
      {drafting.state}
      <Questions questions={questions} onAnswer={settle} />
      {hasForm && <DraftForm key={restarts} {...handle} naming={naming} settle={served ? undefined : settle} />}
      {(own || hasForm) && (
        <div className="card">
          {build.state}
          <div className="actions">
            {served && statusOf(build.error) === 409 ? (
              <Button kind="primary" onClick={() => change({ knownUpload: served.upload })}>
                Put my changes on today’s settings
              </Button>
            ) : (
              <Button type="submit" kind="primary" disabled={build.isPending || drafting.isPending}>
                {pile.length > 0 ? "Upload and build" : "Save and build"}
              </Button>
            )}
            {!own && (
              <Button kind="quiet" icon="download" onClick={() => saveMarketFile(finished())}>
                Download the market file
              </Button>
            )}
            <Button kind="quiet" disabled={build.isPending} onClick={startOver}>
              Start over
            </Button>
          </div>
        </div>
      )}
    </Form>
  );
}

/** Starts a market or, given its status, gives it new files or new settings. */
export default function Setup({ status, view = "new" }: { status?: MarketStatus; view?: keyof typeof HEADINGS }) {
  const { market = NEW_MARKET, version, upload = "" } = status ?? {};
  const settings = useGet(
    "GET /v1/markets/{market}/settings",
    { market },
    { enabled: !!version, stamp: version, ...STEADY },
  );
  // A market whose first upload failed goes on from the page that started it.
  const [workKey] = useState(() => {
    const begun = workUnder(NEW_MARKET);
    return !status || (!version && begun.knownUpload === upload) ? NEW_MARKET : `${market}/${view}`;
  });
  // So that a first build, once it is served, does not take the form away from under its user.
  const [wasServed] = useState(!!version);
  const served = wasServed && settings.data ? { ...settings.data, market, upload } : undefined;
  return (
    <div className="narrow stack">
      <Heading {...HEADINGS[view]} />
      {settings.error && <ErrorNotice error={settings.error} />}
      {wasServed && settings.isLoading ? (
        <Loading />
      ) : (
        <SetupForm workKey={workKey} market={status?.market} served={served} hasDropZone={view !== "settings"} />
      )}
    </div>
  );
}
