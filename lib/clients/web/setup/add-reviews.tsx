import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Question } from "../../../markets/draft/schema.ts";
import { ServiceError } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { Button, Form, RemoveButton } from "../parts/controls.tsx";
import { Card, Heading } from "../parts/page.tsx";
import { queryClient } from "../parts/queries.ts";
import { type Match, SearchBox } from "../parts/search-box.tsx";
import { DropZone } from "./drop-zone.tsx";
import { Encodings, keptSettings, Pile, type PileEntry, withDropped } from "./pile.tsx";
import { Questions } from "./questions.tsx";
import { addReviews, draftFiles } from "./transfer.ts";
import { useTransfer } from "./use-transfer.tsx";
import { useWork } from "./work.ts";

export default function AddReviews({ market }: { market: string }) {
  const { work, latest, update, discard } = useWork(`${market}/reviews`);
  const { pile, set } = work;
  const [item, setItem] = useState<Match>();
  const [questions, setQuestions] = useState<Question[]>([]);
  const files = pile.flatMap(({ file }) => file ?? []);
  const adding = useTransfer(async (_, onStep) => {
    setQuestions([]);
    try {
      await addReviews({ market, files, item: item?.id, set: latest().set }, onStep);
    } catch (error) {
      // The failure has the question in a terminal's words, and a draft of the files has its choices.
      if (error instanceof ServiceError && error.problem.code === "open-question") {
        setQuestions((await draftFiles(files, latest().set, onStep)).questions);
      }
      throw error;
    }
    discard();
    await queryClient.invalidateQueries();
  });
  const add = () => adding.start(undefined, { onSuccess: () => navigate(`/markets/${market}/data`) });
  const setPile = (changed: PileEntry[]) => update({ pile: changed, set: keptSettings(set, changed) });
  const settle = (key: string, value: string) => update({ set: { ...set, [key]: value } });
  function answer(key: string, value: string): void {
    settle(key, value);
    add();
  }
  async function search(q: string, signal: AbortSignal): Promise<Match[]> {
    const { items } = await client.call("GET /v1/markets/{market}/items", { market, query: { q, limit: 8 } }, signal);
    const known = items.map(({ id, name }) => ({ id, name, detail: id === name ? "" : id }));
    return known.some(({ id }) => id === q) ? known : [...known, { id: q, name: q, detail: "A new item" }];
  }
  return (
    <div className="narrow stack">
      <Heading title="Add reviews" lead="Exports may overlap: a review that the market has already counts once." />
      <Form onSubmit={add}>
        <DropZone onFiles={(dropped) => setPile(withDropped(pile, dropped))}>Any exports of reviews.</DropZone>
        {pile.length > 0 && (
          <Card
            title="Your files"
            lead="If no column says which item a review is of, choose the item, or type a new one’s name."
          >
            <Pile pile={pile} onChange={setPile} />
            {item ? (
              <p className="scope-line">
                All are reviews of {item.name}.
                <RemoveButton label={`Not all of ${item.name}`} onClick={() => setItem(undefined)} />
              </p>
            ) : (
              <SearchBox label="The item that they all review" source={market} search={search} onPick={setItem} />
            )}
            <Encodings pile={pile} set={set} error={adding.error} onChange={settle} />
          </Card>
        )}
        {questions.length > 0 ? <Questions questions={questions} onAnswer={answer} /> : adding.state}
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
