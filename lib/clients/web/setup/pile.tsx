import { ENCODINGS } from "../../../markets/tables/encodings.ts";
import { RemoveButton, Select } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { sizeText } from "../words.ts";
import { Chooser } from "./drop-zone.tsx";

/** A browser forgets a chosen file on a reload, which leaves only its name. */
export interface PileEntry {
  name: string;
  file?: File;
}

/** A file takes the place of one with its name, or of `replaced`. */
export const withDropped = (pile: readonly PileEntry[], dropped: readonly File[], replaced?: string): PileEntry[] => [
  ...pile.filter(({ name }) => name !== replaced && !dropped.some((file) => file.name === name)),
  ...dropped.map((file) => ({ name: file.name, file })),
];

interface PileProps {
  pile: readonly PileEntry[];
  /** What a file was found to hold. */
  describe?(name: string): string | undefined;
  onChange(pile: PileEntry[]): void;
}

export function Pile({ pile, describe, onChange }: PileProps) {
  return (
    <ul className="rows slots">
      {pile.map(({ name, file }) => {
        const verb = file ? "Replace" : "Choose";
        return (
          <li key={name}>
            <span className={file ? "tick done" : "tick"}>{file && <Icon name="check" />}</span>
            <div>
              <strong>{name}</strong>
              <small>
                {file ? [describe?.(name), sizeText(file.size)].filter(Boolean).join(" · ") : "Choose it again"}
              </small>
            </div>
            <RemoveButton label={`Remove ${name}`} onClick={() => onChange(withDropped(pile, [], name))} />
            <Chooser label={`${verb} ${name}`} onFiles={(chosen) => onChange(withDropped(pile, chosen, name))}>
              {verb}
            </Chooser>
          </li>
        );
      })}
    </ul>
  );
}

/** Other files keep their encodings, but the answers were about columns that may be gone. */
export const keptSettings = (set: Record<string, string> = {}, pile: readonly PileEntry[]): Record<string, string> =>
  Object.fromEntries(Object.entries(set).filter(([key]) => pile.some(({ name }) => key === `${name}:encoding`)));

interface EncodingsProps {
  pile: readonly PileEntry[];
  set?: Record<string, string>;
  error?: Error | null;
  onChange(key: string, encoding: string): void;
}

/** A choice for each file that has asked for one. */
export function Encodings({ pile, set = {}, error, onChange }: EncodingsProps) {
  const asks = (name: string) => error?.message.includes("encoding") && error.message.includes(name);
  return pile
    .filter(({ name }) => set[`${name}:encoding`] || asks(name))
    .map(({ name }) => (
      <Select
        key={name}
        label={`Encoding of ${name}`}
        hint="Excel’s plain CSV is windows-1252 in Western Europe and the Americas."
        value={set[`${name}:encoding`] ?? "utf-8"}
        options={ENCODINGS.map((encoding) => [encoding, encoding])}
        onChange={(encoding) => onChange(`${name}:encoding`, encoding)}
      />
    ));
}
