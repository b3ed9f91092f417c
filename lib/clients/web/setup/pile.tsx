import { ENCODINGS, type Encoding } from "../../../markets/tables/encodings.ts";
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

interface EncodingProps {
  value?: Encoding;
  error?: Error | null;
  onChange(encoding?: Encoding): void;
}

/** Shown only once a file has asked for it. */
export function EncodingSelect({ value, error, onChange }: EncodingProps) {
  if (!value && !error?.message.includes("encoding")) return null;
  return (
    <Select
      label="Encoding"
      hint="Excel’s plain CSV is windows-1252 in Western Europe and the Americas."
      none="UTF-8"
      value={value}
      options={ENCODINGS.filter((name) => name !== "utf-8").map((name) => [name, name])}
      onChange={(name) => onChange((name as Encoding) || undefined)}
    />
  );
}
