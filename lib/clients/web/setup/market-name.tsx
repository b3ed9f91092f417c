import { quoted } from "../../../core/wording.ts";
import { Checkbox, Input } from "../parts/controls.tsx";
import { useMarkets } from "../parts/queries.ts";
import { slug } from "../words.ts";

interface MarketNameProps {
  typed: string;
  /** An upload that this very form made. */
  ownUpload?: string;
  onChange(typed: string): void;
}

/** A name that is taken would replace that market's data, so it needs a second yes. */
export function MarketName({ typed, ownUpload, onChange }: MarketNameProps) {
  const name = slug(typed);
  const taken = useMarkets().data?.find(({ market, version }) => market === name && version !== null);
  return (
    <div className="stack">
      <Input
        label="Name of the market"
        hint={name && name !== typed ? `It will be called ${quoted(name)}.` : "Lower-case letters, digits and hyphens."}
        required
        value={typed}
        onChange={onChange}
      />
      {taken && taken.upload !== ownUpload && (
        <div className="notice warn">
          <Checkbox key={taken.upload} required>
            There is already a market called {quoted(name)}. Replace its data.
          </Checkbox>
        </div>
      )}
    </div>
  );
}
