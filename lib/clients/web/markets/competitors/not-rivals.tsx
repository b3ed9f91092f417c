import type { MouseEvent } from "react";
import { client } from "../../client.ts";
import { RemoveButton } from "../../parts/controls.tsx";
import { useAction } from "../../parts/queries.ts";
import { toast } from "../../parts/toast.tsx";
import { useMayEdit } from "../../session.ts";
import { useAnswer, useMarket } from "../market.ts";

function useSave() {
  const { market } = useMarket();
  return useAction(({ method, ...pair }: { method: "PUT" | "DELETE"; item?: string; rival: string }) =>
    client.call(`${method} /v1/markets/{market}/not-rivals`, { market, query: pair }),
  );
}

const DOUBLE_CLICK = { ms: 2000, pixels: 6 };
let lastStrike: MouseEvent | undefined;

/** The next rival's button moves under the pointer, where the second half of a slow double click would land. */
function isSecondClick(click: MouseEvent): boolean {
  const before = lastStrike;
  lastStrike = click;
  if (!before || click.detail === 0) return false;
  const moved = Math.hypot(click.clientX - before.clientX, click.clientY - before.clientY);
  if (click.timeStamp - before.timeStamp > DOUBLE_CLICK.ms || moved > DOUBLE_CLICK.pixels) return false;
  lastStrike = before;
  return true;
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
  return <RemoveButton label={`Not a rival: ${rival.name}`} onClick={(click) => isSecondClick(click) || hide()} />;
}

export function NotRivals({ item }: { item: string }) {
  const entries = useAnswer("not-rivals", { item }).data?.notRivals ?? [];
  const save = useSave();
  const mayEdit = useMayEdit();
  const { noun } = useMarket();
  if (entries.length === 0) return null;
  return (
    <div className="scope-line">
      <span className="muted">Marked as not a rival</span>
      <ul className="chips">
        {entries.map(({ item: of, rival: { id, name = id } }) => (
          <li key={`${of?.id} ${id}`} className="chip">
            {name}
            {!of && <small>for every {noun}</small>}
            {mayEdit && (
              <RemoveButton
                label={`Count ${name} as a rival again${of ? "" : `, for every ${noun}`}`}
                onClick={() => save.mutate({ method: "DELETE", item: of?.id, rival: id })}
              />
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
