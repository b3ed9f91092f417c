import { useEffect, useState } from "react";
import { Link } from "wouter";
import { counted } from "../../../../core/wording.ts";
import type { QueuedPair } from "../../../../watches/service/matrix/schemas.ts";
import type { Watch } from "../../../../watches/service/schemas.ts";
import { client } from "../../client.ts";
import { Button } from "../../parts/controls.tsx";
import { Card, Heading } from "../../parts/page.tsx";
import { STEADY, useAction, useGet } from "../../parts/queries.ts";
import { Empty, Loaded } from "../../parts/states.tsx";
import { TwoProducts } from "./product.tsx";

/** `same` is undefined for a pair that was skipped. */
type Answer = { pair: QueuedPair; same?: boolean };

const PAGE = 100;

const isSettledBy = (waiting: QueuedPair, { pair, same }: Answer): boolean => {
  const sides = [pair.ours.id === waiting.ours.id && pair.site === waiting.site, pair.theirs.id === waiting.theirs.id];
  return same ? sides.some(Boolean) : sides.every(Boolean);
};

export function MatchQueue({ watch: { name: watch } }: { watch: Watch }) {
  // The next pair shows at once, while the answer is on its way.
  const [answers, setAnswers] = useState<Answer[]>([]);
  const skipped = answers.filter(({ same }) => same === undefined).length;
  const limit = Math.min(1000, PAGE * (1 + Math.floor(skipped / (PAGE / 2))));
  const query = useGet("GET /v1/watches/{watch}/matches", { watch, query: { limit } }, STEADY);
  const save = useAction(({ pair, same }: { pair: QueuedPair; same: boolean | null }) =>
    client
      .call("PUT /v1/watches/{watch}/matches", { watch, body: { ours: pair.ours.id, theirs: pair.theirs.id, same } })
      .catch((error) => {
        setAnswers((given) => given.filter((answer) => answer.pair !== pair));
        throw error;
      }),
  );
  const { pairs = [], total = 0 } = query.data ?? {};
  const open = pairs.filter((pair) => !answers.some((answer) => isSettledBy(pair, answer)));
  // A pair stays in view until it is answered, even if a fresh queue puts another first.
  const [shown, setShown] = useState<QueuedPair>();
  const pair = shown ?? open.at(0);
  if (pair !== shown) setShown(pair);

  function answer(same?: boolean): void {
    if (!pair) return;
    setAnswers([...answers, { pair, same }]);
    setShown(undefined);
    if (same !== undefined) save.mutate({ pair, same });
  }
  function undo(): void {
    const last = answers.at(-1);
    if (!last || save.isPending) return;
    setAnswers(answers.slice(0, -1));
    setShown(last.pair);
    if (last.same !== undefined) save.mutate({ pair: last.pair, same: null });
  }
  const keys: Record<string, () => void> = {
    y: () => answer(true),
    n: () => answer(false),
    s: () => answer(),
    u: undo,
  };
  useEffect(() => {
    function onKey({ key, repeat, ctrlKey, metaKey, altKey, target }: KeyboardEvent): void {
      if (!(repeat || ctrlKey || metaKey || altKey || target instanceof HTMLInputElement)) keys[key.toLowerCase()]?.();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const back = <Link href={`/watches/${watch}/matrix`}>Back to the price matrix</Link>;
  return (
    <>
      <Heading
        title="Doubtful matches"
        lead="Your answers are kept for good, also when a product is renamed or moved."
        actions={
          answers.length > 0 && (
            <Button aria-keyshortcuts="U" onClick={undo}>
              Undo (U)
            </Button>
          )
        }
      />
      <Loaded query={query}>
        {() =>
          pair ? (
            <Card
              title="Are these one product?"
              lead={`${counted(Math.max(1, total - pairs.length + open.length), "pair")} left`}
            >
              <div className="stack" aria-live="polite">
                <TwoProducts {...pair} />
                {pair.perUnit && <p className="muted">The packs differ, so a yes shows the price per unit.</p>}
                <div className="actions">
                  <Button kind="primary" aria-keyshortcuts="Y" onClick={keys.y}>
                    Yes (Y)
                  </Button>
                  <Button aria-keyshortcuts="N" onClick={keys.n}>
                    No (N)
                  </Button>
                  <Button kind="quiet" aria-keyshortcuts="S" onClick={keys.s}>
                    Skip (S)
                  </Button>
                </div>
              </div>
            </Card>
          ) : (
            <Empty title={skipped > 0 ? "Only the pairs that you skipped are left" : "No pair is in doubt"}>
              {back}
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
