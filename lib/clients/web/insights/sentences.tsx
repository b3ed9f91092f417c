import { type ReactNode, useId, useState } from "react";
import { Link } from "wouter";
import { capital, counted, quoted } from "../../../core/wording.ts";
import type { Sentence } from "../../../markets/insights/schemas.ts";
import { EvidenceLink, type EvidenceProps } from "../../../markets/insights/views/evidence.tsx";
import { selectionText } from "../../../markets/insights/wording.ts";
import { address, type Query, setParams, useParams } from "../address.ts";
import { useMarket } from "../markets/market.ts";
import { useReviewChoice } from "../markets/view-state.ts";
import { Checkbox, Input, RemoveButton, Select } from "../parts/controls.tsx";
import { NextPage } from "../parts/lists.tsx";
import { Notes, numbered } from "../parts/page.tsx";
import { usePages } from "../parts/queries.ts";
import { Loaded } from "../parts/states.tsx";
import { useThrottled } from "../parts/throttle.ts";
import { useChangedLink, useSubject } from "./question.ts";
import { Quote } from "./quote.tsx";

const SIDES = [
  ["positive", "Praise"],
  ["negative", "Complaints"],
  ["neutral", "Neither"],
] as const;

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();
const close = (): void => setParams({ said: undefined });

function SentenceDialog({ asked }: { asked: string }) {
  const params = new URLSearchParams(asked);
  const { item, feature, theme, polarity: side = "", phrase, from, to } = Object.fromEntries(params);
  const { market, version, labelOf } = useMarket();
  const { only = [], ...period } = useReviewChoice();
  // A filter of the link's own takes the place of the page's on the same attribute.
  const own = params.getAll("only");
  const kept = only.filter((filter) => !own.some((other) => other.split("=")[0] === filter.split("=")[0]));
  const subject = useSubject();
  const id = useId();
  const [typed, setTyped] = useState("");
  const [polarity, setPolarity] = useState(side);
  const [isLiteral, setLiteral] = useState(false);
  const words = useThrottled(typed.trim(), 200);
  const query = {
    ...(item ? { item: [item] } : subject),
    ...(from || to ? { from, to } : period),
    ...{ feature, phrase, only: [...kept, ...own], limit: 50 },
    polarity: (polarity || undefined) as Sentence["polarity"] | undefined,
  };
  // A theme is one meaning already, so a search within it goes by words.
  const [route, search] =
    words && !theme && !isLiteral
      ? (["GET /v1/markets/{market}/similar-sentences", { like: words }] as const)
      : (["GET /v1/markets/{market}/sentences", { q: words, theme }] as const);
  const found = usePages(route, { market, query: { ...query, ...search } }, version);
  const title = theme ? (found.data?.pages[0].theme ?? "Theme") : feature ? labelOf(feature) : "All topics";
  const facts = [
    found.data?.pages[0].subject.name,
    found.data && selectionText(found.data.pages[0]),
    phrase && `with ${quoted(phrase)}`,
  ];
  return (
    <dialog ref={open} className="sentences" aria-labelledby={id} onClose={close}>
      <div className="stack">
        <div className="card-head">
          <div>
            <h2 id={id}>{capital(title)}</h2>
            <p className="muted">{facts.filter(Boolean).join(" · ")}</p>
          </div>
          <RemoveButton label="Close" onClick={close} />
        </div>
        <div className="actions">
          <Input label="Search" type="search" maxLength={200} value={typed} onChange={setTyped} />
          <Select label="Side" none="Any" value={polarity} options={SIDES} onChange={setPolarity} />
          {!theme && (
            <Checkbox checked={isLiteral} onChange={setLiteral}>
              Only these very words
            </Checkbox>
          )}
        </div>
        <Loaded query={found}>
          {({ pages: [{ total, subject, notes }], pages }) => (
            <div className="quotes">
              <p role="status">{counted(total, "sentence")}</p>
              <Notes notes={notes} />
              {numbered(pages.flatMap(({ sentences }) => sentences)).map(([key, sentence]) => (
                <Quote
                  key={key}
                  sentence={sentence}
                  legend={pages[0]}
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

/** Sentences open over the view, which keeps its place. */
function ToSentences({ of, label, ...rest }: EvidenceProps) {
  const said = address("", of as Query) || "?";
  return <Link href={useChangedLink()({ said })} aria-label={label} {...rest} />;
}

/** Makes each count inside a link, and shows the sentences behind the one that was clicked. */
export function WithSentences({ children }: { children: ReactNode }) {
  const asked = useParams().get("said");
  return (
    <EvidenceLink value={ToSentences}>
      {children}
      {asked !== null && <SentenceDialog key={asked} asked={asked} />}
    </EvidenceLink>
  );
}
