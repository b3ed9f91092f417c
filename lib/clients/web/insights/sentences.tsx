import { useId, useState } from "react";
import { counted, label, quoted, whole } from "../../../core/wording.ts";
import { spanText } from "../../../markets/insights/periods.ts";
import type { Sentence } from "../../../markets/insights/schemas.ts";
import { setParams, useParams } from "../address.ts";
import { useMarket } from "../markets/market.ts";
import { Checkbox, Input, RemoveButton, Select } from "../parts/controls.tsx";
import { NextPage } from "../parts/lists.tsx";
import { Notes, numbered } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { useThrottled } from "../parts/throttle.ts";
import { useSubject } from "./question.ts";
import { Quote } from "./quote.tsx";

const SIDES = [
  ["positive", "Praise"],
  ["negative", "Complaints"],
  ["neutral", "Neither"],
] as const;

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();
const close = (): void => setParams({ said: undefined });

function SentenceDialog({ asked }: { asked: string }) {
  const { item, feature, polarity: side = "", phrase, from, to } = Object.fromEntries(new URLSearchParams(asked));
  const { market, version } = useMarket();
  const subject = useSubject();
  const id = useId();
  const [typed, setTyped] = useState("");
  const [polarity, setPolarity] = useState(side);
  const [withUnsure, setWithUnsure] = useState(false);
  const query = {
    ...(item ? { item: [item] } : subject),
    ...{ feature, phrase, from, to, limit: 50 },
    polarity: (polarity || undefined) as Sentence["polarity"] | undefined,
    q: useThrottled(typed.trim(), 200),
    unsure: withUnsure || polarity === "neutral" ? ("show" as const) : undefined,
  };
  const found = usePages("GET /v1/markets/{market}/sentences", { market, query }, version);
  const facts = [
    found.data?.pages[0].subject.name,
    from && to && spanText({ from, to }),
    phrase && `with ${quoted(phrase)}`,
  ];
  return (
    <dialog ref={open} className="sentences" aria-labelledby={id} onClose={close}>
      <div className="stack">
        <div className="card-head">
          <div>
            <h2 id={id}>{feature ? label(feature) : "All topics"}</h2>
            <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
          </div>
          <RemoveButton label="Close" onClick={close} />
        </div>
        <div className="actions">
          <Input label="Search" type="search" maxLength={200} value={typed} onChange={setTyped} />
          <Select label="Side" none="Any" value={polarity} options={SIDES} onChange={setPolarity} />
        </div>
        <Loaded query={found}>
          {({ pages: [{ total, unsure, scale, subject, notes }], pages }) => (
            <div className="quotes">
              <p role="status">{counted(total, "sentence")}</p>
              {unsure > 0 && polarity !== "neutral" && (
                <Checkbox checked={withUnsure} onChange={setWithUnsure}>
                  Also show the {whole(unsure)} that Compset is not sure of
                </Checkbox>
              )}
              <Notes notes={notes} />
              {numbered(pages.flatMap(({ sentences }) => sentences)).map(([key, sentence]) => (
                <Quote
                  key={key}
                  sentence={sentence}
                  scale={scale}
                  withItem={subject.items > 1}
                  withFeature={!feature}
                />
              ))}
              <NextPage query={found} />
            </div>
          )}
        </Loaded>
      </div>
    </dialog>
  );
}

/** The sentences behind the count that was clicked, if one was. */
export function Sentences() {
  const asked = useParams().get("said");
  return asked === null ? null : <SentenceDialog key={asked} asked={asked} />;
}
