import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { narrowingPhrases } from "../../../markets/engine/narrowing-text.ts";
import type { NewWatch } from "../../../watches/service/schemas.ts";
import { client } from "../client.ts";
import { Button } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { useAction, useWatches } from "../parts/queries.ts";
import { useMayEdit } from "../session.ts";
import { slug } from "../words.ts";
import { useMarket } from "./market.ts";
import { useNarrowing } from "./view-state.ts";

function freeName(wanted: string, taken: readonly string[]): string {
  const stem = slug(`rivals of ${wanted}`).slice(0, 50).replace(/-$/, "");
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}

/** Starts a watch on the rivals of these items or, without any, of the market's portfolio. */
export function WatchButton({ name, items }: { name: string; items?: string[] }) {
  const { market } = useMarket();
  const mayEdit = useMayEdit();
  const watches = useWatches().data;
  const narrowing = useNarrowing();
  const narrowed = narrowingPhrases(narrowing).join();
  const create = useAction(async () => {
    const body: NewWatch = {
      name: freeName(name, watches?.map((watch) => watch.name) ?? []),
      follow: { market, items, narrowing: narrowed ? narrowing : undefined },
    };
    await client.call("POST /v1/watches", { body });
    await client.call("POST /v1/watches/{watch}/runs", { watch: body.name });
    navigate(`/watches/${body.name}`);
  });
  const existing = watches?.find(
    ({ follow }) =>
      follow?.market === market &&
      JSON.stringify(follow.items) === JSON.stringify(items) &&
      narrowingPhrases(follow.narrowing).join() === narrowed,
  );
  if (existing) {
    return (
      <Link href={`/watches/${existing.name}`} className="button">
        <Icon name="eye" />
        See their latest moves
      </Link>
    );
  }
  if (!mayEdit) return null;
  return (
    <Button kind="primary" icon="eye" disabled={!watches || create.isPending} onClick={() => create.mutate()}>
      Watch these rivals
    </Button>
  );
}
