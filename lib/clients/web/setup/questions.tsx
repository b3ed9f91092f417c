import { listed, quoted } from "../../../core/wording.ts";
import type { Question } from "../../../markets/draft/schema.ts";
import { Button, Checkbox } from "../parts/controls.tsx";
import { Card } from "../parts/page.tsx";
import type { Editing } from "./editing.ts";

interface QuestionsProps {
  questions: readonly Question[];
  onAnswer(key: string, value: string): void;
}

export function Questions({ questions, onAnswer }: QuestionsProps) {
  return questions.map(({ key, file, text, choices }) => (
    <Card key={key} title={text} lead={`It is a close call in ${file}. The likeliest answer is first.`}>
      <ul className="rows">
        {choices.map(({ value, label, examples }, at) => (
          <li key={value}>
            <div>
              <strong>{label}</strong>
              <small>{examples.join(", ")}</small>
            </div>
            <Button
              kind={at === 0 ? "primary" : undefined}
              aria-label={`Choose ${label}`}
              onClick={() => onAnswer(key, value)}
            >
              Choose
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  ));
}

/** Names that may be one item. None is merged until it is ticked. */
export function SpellingsForm({ draft, proposed, definition: { items }, edit }: Editing) {
  const offered = Object.entries({ ...draft.spellings, ...proposed.items?.merge, ...items?.merge });
  if (offered.length === 0) return null;
  const isMerged = (name: string) => Object.hasOwn(items?.merge ?? {}, name);
  function merge(isOn: (name: string) => boolean): void {
    const chosen = offered.filter(([name]) => isOn(name));
    edit({ items: { ...items, merge: chosen.length > 0 ? Object.fromEntries(chosen) : undefined } });
  }
  return (
    <Card
      title="Names that may be one item"
      lead="Tick those that are, and their reviews are put together."
      actions={offered.length > 1 && <Button onClick={() => merge(() => true)}>Tick all</Button>}
    >
      <ul className="rows spellings">
        {offered.map(([name, others]) => (
          <li key={name}>
            <Checkbox
              checked={isMerged(name)}
              onChange={(isOn) => merge((one) => (one === name ? isOn : isMerged(one)))}
            >
              <strong>{name}</strong> <small>is also {listed(others.map((other) => quoted(other)))}</small>
            </Checkbox>
          </li>
        ))}
      </ul>
    </Card>
  );
}
