import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { capital } from "../../../core/wording.ts";
import type { NewWatch as NewWatchBody, ShownTarget, Watch } from "../../../watches/service/schemas.ts";
import { statusOf } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { Card, Heading, Notes } from "../parts/page.tsx";
import { queryClient, useAction } from "../parts/queries.ts";
import { ErrorNotice } from "../parts/states.tsx";
import { toast } from "../parts/toast.tsx";
import { session } from "../session.ts";
import { createStore } from "../store.ts";
import { timeText } from "../words.ts";
import { Deliveries } from "./changes.tsx";
import { WatchForm } from "./watch-form.tsx";
import { DeleteWatch } from "./watch-tiles.tsx";

/** What the service says of new alert targets in one reply, and never again. It is held until the page is closed. */
const toldOnce = createStore<ShownTarget[]>([]);
session.subscribe(() => toldOnce.set([]));

/** Says whether there was anything to hold. */
function holdToldOnce({ alerts }: Watch): boolean {
  const told = alerts.filter(({ secret, warning }) => secret ?? warning);
  toldOnce.set([...toldOnce.get(), ...told]);
  return told.length > 0;
}

const bringIntoView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "center" });

function ToldOnce({ watch }: { watch: Watch }) {
  const told = toldOnce.use().filter(({ id }) => watch.alerts.some((target) => target.id === id));
  return told.map(({ id, label, secret, warning }) => (
    <Card
      key={id}
      title={capital(label)}
      lead={
        secret && "Copy this secret now: it is not shown again. Your webhook checks each alert’s signature with it."
      }
    >
      {secret && (
        <code className="secret" ref={bringIntoView}>
          {secret}
        </code>
      )}
      <Notes tone="warn" notes={[warning]} />
    </Card>
  ));
}

export function NewWatch() {
  const create = useAction(
    async (body: object) => {
      const watch = await client.call("POST /v1/watches", { body: body as NewWatchBody });
      const mustStay = holdToldOnce(watch);
      // The watch exists by now, and its schedule starts the run if this fails.
      await client.call("POST /v1/watches/{watch}/runs", { watch: watch.name }).catch(() => {});
      if (!mustStay) navigate(`/watches/${watch.name}`);
      return watch;
    },
    { showsOwnError: true },
  );
  return (
    <div className="narrow stack">
      {create.data ? (
        <>
          <Heading title="Your watch is running" />
          <ToldOnce watch={create.data} />
          <div className="actions">
            <Link className="button primary" href={`/watches/${create.data.name}`}>
              Go to the watch
            </Link>
          </div>
        </>
      ) : (
        <>
          <Heading
            title="Create a watch"
            lead="Name your rivals’ sites, and hear when their prices, offers or pages change."
          />
          <WatchForm action={create} submit="Create the watch" />
        </>
      )}
    </div>
  );
}

export function Settings({ watch }: { watch: Watch }) {
  const test = useMutation({
    mutationFn: () => client.call("POST /v1/watches/{watch}/test-alert", { watch: watch.name }),
  });
  const save = useAction(
    async (body: object) => {
      try {
        const saved = await client.call("PATCH /v1/watches/{watch}", { watch: watch.name, body });
        // A secret that appears says as much, and a toast would cover it.
        if (!holdToldOnce(saved)) toast({ text: "Saved." });
      } catch (error) {
        // The form offers to carry on from the other person's version, so that must be at hand.
        if (statusOf(error as Error) === 409) await queryClient.invalidateQueries();
        throw error;
      }
    },
    { showsOwnError: true },
  );
  return (
    <div className="narrow stack">
      <Heading title="Settings" />
      <WatchForm watch={watch} action={save} submit="Save" test={test} />
      <ToldOnce watch={watch} />
      {test.error && <ErrorNotice error={test.error} />}
      {test.data && (
        <Card title="Do the alerts arrive?">
          <Deliveries alerts={test.data.alerts} />
        </Card>
      )}
      {watch.lastBrief && (
        <Card title={`The brief of ${timeText(watch.lastBrief.at)}`}>
          <Deliveries alerts={watch.lastBrief.alerts} />
        </Card>
      )}
      <div className="actions apart">
        <DeleteWatch name={watch.name} />
      </div>
    </div>
  );
}
