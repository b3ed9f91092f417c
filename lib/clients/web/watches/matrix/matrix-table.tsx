import { useId, useMemo, useState } from "react";
import { capital, signedPercent } from "../../../../core/wording.ts";
import type { Matrix, MatrixCell, MatrixRow } from "../../../../watches/service/matrix/schemas.ts";
import { cellNote, isSoldOut, stockOf } from "../../../../watches/service/matrix/table.ts";
import { client } from "../../client.ts";
import { Button } from "../../parts/controls.tsx";
import { Badge, Table } from "../../parts/page.tsx";
import { queryClient, useAction, useGet } from "../../parts/queries.ts";
import { Loaded } from "../../parts/states.tsx";
import { toast } from "../../parts/toast.tsx";
import { useMayEdit } from "../../session.ts";
import { relativeTime } from "../../words.ts";
import { PriceChart } from "../price-chart.tsx";
import { money } from "../wording.ts";
import { priceOf, TwoProducts } from "./product.tsx";

interface Opened {
  ours: MatrixRow;
  theirs: MatrixCell;
  siteName: string;
}

const GROUNDS: Record<MatrixCell["by"], string> = {
  gtin: "The barcodes are the same.",
  partNumber: "The brand and the part number are the same.",
  name: "Compset matched these by their names.",
  user: "You confirmed this match.",
};

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

function PairDialog({ watch, onClose, ...pair }: Opened & { watch: string; onClose(): void }) {
  const { ours, theirs, siteName } = pair;
  const id = useId();
  const ourHistory = useGet("GET /v1/watches/{watch}/offers/{offer}", { watch, offer: ours.id }).data;
  const theirHistory = useGet("GET /v1/watches/{watch}/offers/{offer}", { watch, offer: theirs.id });
  const sharesScale = ours.currency === theirs.currency && ours.period === theirs.period;
  const lines = useMemo(() => {
    const perUnit = (history: typeof ourHistory, label: string, pack = 1, isOurs = false) => {
      const points = history?.points.map(({ at, price }) => ({ at, price: price && price / pack })) ?? [];
      return history
        ? [{ label: theirs.perUnit ? `${label}, per unit` : label, isOurs, points, seenAt: history.seenAt }]
        : [];
    };
    const yours = sharesScale ? perUnit(ourHistory, "Yours", theirs.perUnit?.ourPack, true) : [];
    return [...perUnit(theirHistory.data, siteName, theirs.perUnit?.theirPack), ...yours];
  }, [ourHistory, theirHistory.data, theirs, siteName, sharesScale]);
  const judge = (same: boolean | null) =>
    client.call("PUT /v1/watches/{watch}/matches", { watch, body: { ours: ours.id, theirs: theirs.id, same } });
  const reject = useAction(async () => {
    await judge(false);
    const undo = () => judge(theirs.by === "user" || null).then(() => queryClient.invalidateQueries());
    toast({ text: "These two are no longer matched.", undo });
    onClose();
  });
  return (
    <dialog ref={showModal} className="wide" aria-labelledby={id} onClose={onClose}>
      <div className="stack">
        <h2 id={id}>Both prices over time</h2>
        <TwoProducts {...pair} />
        <Loaded query={theirHistory}>
          {() => <PriceChart lines={lines} currency={theirs.currency} height={220} summary="Both prices over time." />}
        </Loaded>
        <p className="muted">
          {GROUNDS[theirs.by]} {cellNote(theirs) && `Not compared: ${cellNote(theirs)}.`}
        </p>
        <div className="actions">
          <Button onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}>Close</Button>
          {useMayEdit() && (
            <Button kind="quiet" disabled={reject.isPending} onClick={() => reject.mutate()}>
              Not the same product
            </Button>
          )}
        </div>
      </div>
    </dialog>
  );
}

function Cell({ cell, onOpen }: { cell: MatrixCell; onOpen(): void }) {
  const { perUnit, currency, gap = 0, notCompared } = cell;
  return (
    <button
      type="button"
      className={`price-cell ${notCompared ? "muted" : gap < 0 ? "undercut" : ""}`}
      onClick={onOpen}
    >
      <strong>{perUnit?.theirs ? `${money(perUnit.theirs, currency)} per unit` : priceOf(cell)}</strong>
      {gap !== 0 && ` ${signedPercent(gap)}`}
      <small>{capital([cellNote(cell), stockOf(cell), relativeTime(cell.seenAt)].filter(Boolean).join(" · "))}</small>
      {perUnit?.ours && <small>Yours is {money(perUnit.ours, currency)} per unit</small>}
    </button>
  );
}

function Gap({ row: { gap, cheapest } }: { row: MatrixRow }) {
  if (gap === undefined) return "–";
  const title = `Against ${cheapest?.name}`;
  return (
    <Badge tone={gap > 0 ? "bad" : gap < 0 ? "good" : "plain"} title={title}>
      {gap === 0 ? "Level" : signedPercent(gap)}
    </Badge>
  );
}

export function MatrixTable({ watch, rivals, rows }: { watch: string } & Pick<Matrix, "rivals" | "rows">) {
  const [opened, setOpened] = useState<Opened>();
  return (
    <div className="matrix">
      <Table
        name="Price matrix"
        head={["Product", "Your price", "Against the cheapest", ...rivals.map(({ name }) => name)]}
      >
        {rows.map((row) => (
          <tr key={row.id}>
            <th scope="row">
              {row.name} <small>{row.sku}</small>
            </th>
            <td data-label="Your price" className="whole">
              <strong>{priceOf(row)}</strong>
              {isSoldOut(row) && <small>{capital(stockOf(row))}</small>}
              {row.state === "unseen" && <small>Seen {relativeTime(row.seenAt)}</small>}
            </td>
            <td data-label="Against the cheapest">
              <Gap row={row} />
            </td>
            {rivals.map(({ site, name: siteName }, at) => {
              const theirs = row.cells[at];
              return (
                <td key={site} data-label={siteName}>
                  {theirs ? <Cell cell={theirs} onOpen={() => setOpened({ ours: row, theirs, siteName })} /> : "–"}
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
      {opened && <PairDialog watch={watch} {...opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
