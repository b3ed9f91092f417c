import type { Known } from "../../../watches/service/schemas.ts";
import { client } from "../client.ts";
import { Button, RemoveButton } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { LongList } from "../parts/lists.tsx";
import { Card, Heading } from "../parts/page.tsx";
import { useAction, useGet } from "../parts/queries.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { toast } from "../parts/toast.tsx";
import { useMayEdit } from "../session.ts";

const KINDS: [keyof Known, string][] = [
  ["terms", "Words"],
  ["concepts", "Ideas"],
  ["pages", "Pages"],
  ["links", "Links"],
];

const useMarks = (watch: string) =>
  useAction((body: Partial<Record<"add" | "remove", Partial<Known>>>) =>
    client.call("PATCH /v1/watches/{watch}/known", { watch, body }),
  );

interface MarkProps {
  watch: string;
  kind: keyof Known;
  mark: string;
  /** What the user sees it as, if not as the mark. */
  name?: string;
}

/** A comparison outside any watch has nowhere to keep a mark. */
export function MarkKnown({ watch, ...mark }: Omit<MarkProps, "watch"> & { watch?: string }) {
  return useMayEdit() && watch ? <Mark watch={watch} {...mark} /> : null;
}

function Mark({ watch, kind, mark, name = mark }: MarkProps) {
  const marks = useMarks(watch);
  const entry = { [kind]: [mark] };
  const undo = () => marks.mutate({ remove: entry });
  const onClick = () =>
    marks.mutateAsync({ add: entry }).then(
      () => toast({ text: `“${name}” will not be reported again.`, undo }),
      () => {},
    );
  const label = `Mark as known: ${name}`;
  return kind === "terms" || kind === "concepts" ? (
    <button type="button" className="icon-button" aria-label={label} title="Mark as known" onClick={onClick}>
      <Icon name="check" />
    </button>
  ) : (
    <Button kind="quiet" icon="check" aria-label={label} onClick={onClick}>
      Mark as known
    </Button>
  );
}

export function KnownList({ watch }: { watch: string }) {
  const marks = useMarks(watch);
  const mayEdit = useMayEdit();
  return (
    <>
      <Heading
        title="What you already know"
        lead="These are never reported as something that rivals say and you don’t."
      />
      <Loaded query={useGet("GET /v1/watches/{watch}/known", { watch })}>
        {(known) => {
          const kinds = KINDS.filter(([kind]) => known[kind].length > 0);
          if (kinds.length === 0)
            return <Empty title="Nothing is marked as known">Marks made under “What they say” are listed here.</Empty>;
          return kinds.map(([kind, title]) => (
            <Card key={kind} title={title}>
              <LongList entries={known[kind]} first={100}>
                {(shown) => (
                  <ul className="chips">
                    {shown.map((mark) => (
                      <li key={mark} className="chip">
                        {mark}
                        {mayEdit && (
                          <RemoveButton
                            label={`Report ${mark} again`}
                            onClick={() => marks.mutate({ remove: { [kind]: [mark] } })}
                          />
                        )}
                      </li>
                    ))}
                  </ul>
                )}
              </LongList>
            </Card>
          ));
        }}
      </Loaded>
    </>
  );
}
