import { client } from "../client.ts";
import { RemoveButton } from "../parts/controls.tsx";
import { useAction } from "../parts/queries.ts";
import { toast } from "../parts/toast.tsx";
import { useMayEdit } from "../session.ts";
import { useAnswer, useMarket } from "./market.ts";

function useSave() {
  const { market } = useMarket();
  return useAction(({ method, ...pair }: { method: "PUT" | "DELETE"; item?: string; rival: string }) =>
    client.call(`${method} /v1/markets/{market}/not-rivals`, { market, query: pair }),
  );
}

export function NotRivalButton({ item, rival }: { item: string; rival: { id: string; name: string } }) {
  const save = useSave();
  const pair = { item, rival: rival.id };
  const undo = () => save.mutate({ method: "DELETE", ...pair });
  const hide = () =>
    save.mutateAsync({ method: "PUT", ...pair }).then(
      () => toast({ text: `${rival.name} no longer counts as your rival.`, undo }),
      () => {},
    );
  return <RemoveButton label={`Not a rival: ${rival.name}`} onClick={hide} />;
}

export function NotRivals({ item }: { item: string }) {
  const entries = useAnswer("not-rivals", { item }).data?.notRivals ?? [];
  const save = useSave();
  const mayEdit = useMayEdit();
  if (entries.length === 0) return null;
  return (
    <div className="scope-line">
      <span className="muted">Marked as not a rival</span>
      <ul className="chips">
        {entries.map(({ item: of, rival: { id, name = id } }) => (
          <li key={`${of?.id} ${id}`} className="chip">
            {name}
            {mayEdit && (
              <RemoveButton
                label={`Count ${name} as a rival again`}
                onClick={() => save.mutate({ method: "DELETE", item: of?.id, rival: id })}
              />
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
