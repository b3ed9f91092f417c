import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { client } from "../client.ts";
import { Button, Form, RemoveButton } from "../parts/controls.tsx";
import { Card, Heading } from "../parts/page.tsx";
import { queryClient } from "../parts/queries.ts";
import { type Match, SearchBox } from "../parts/search-box.tsx";
import { DropZone } from "./drop-zone.tsx";
import { EncodingSelect, Pile, withDropped } from "./pile.tsx";
import { addReviews } from "./transfer.ts";
import { useTransfer } from "./use-transfer.tsx";
import { useWork } from "./work.ts";

export default function AddReviews({ market }: { market: string }) {
  const { work, update, discard } = useWork(`${market}/reviews`);
  const { pile, encoding } = work;
  const [item, setItem] = useState<Match>();
  const files = pile.flatMap(({ file }) => file ?? []);
  const adding = useTransfer(async (_, onStep) => {
    await addReviews({ market, files, item: item?.id, encoding }, onStep);
    discard();
    await queryClient.invalidateQueries();
  });
  async function search(q: string, signal: AbortSignal): Promise<Match[]> {
    const { items } = await client.call("GET /v1/markets/{market}/items", { market, query: { q, limit: 8 } }, signal);
    return items.map(({ id, name }) => ({ id, name, detail: id === name ? "" : id }));
  }
  return (
    <div className="narrow stack">
      <Heading title="Add reviews" lead="Exports may overlap: a review that the market has already counts once." />
      <Form onSubmit={() => adding.start(undefined, { onSuccess: () => navigate(`/markets/${market}/data`) })}>
        <DropZone onFiles={(dropped) => update({ pile: withDropped(pile, dropped) })}>Any exports of reviews.</DropZone>
        {pile.length > 0 && (
          <Card title="Your files" lead="If no column says which item a review is of, choose the item.">
            <Pile pile={pile} onChange={(changed) => update({ pile: changed })} />
            {item ? (
              <p className="scope-line">
                All are reviews of {item.name}.
                <RemoveButton label={`Not all of ${item.name}`} onClick={() => setItem(undefined)} />
              </p>
            ) : (
              <SearchBox label="The item that they all review" source={market} search={search} onPick={setItem} />
            )}
            <EncodingSelect value={encoding} error={adding.error} onChange={(named) => update({ encoding: named })} />
          </Card>
        )}
        {adding.state}
        <div className="actions">
          <Button
            type="submit"
            kind="primary"
            disabled={adding.isPending || files.length === 0 || files.length < pile.length}
          >
            Add the reviews
          </Button>
        </div>
      </Form>
    </div>
  );
}
