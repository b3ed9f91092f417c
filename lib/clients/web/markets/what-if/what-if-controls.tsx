import { useId, useState } from "react";
import { capital } from "../../../../core/wording.ts";
import type { Change } from "../../../../markets/engine/answers/changes.ts";
import type { FeatureInfo, Value } from "../../../../markets/engine/schemas/items.ts";
import { ChipToggle, Select, Switch, toggled } from "../../parts/controls.tsx";
import { LongList } from "../../parts/lists.tsx";
import { useMarket } from "../market.ts";
import { ValueText, valueFor } from "../wording.tsx";

export type Changes = ReadonlyMap<string, Change>;

interface ControlProps {
  feature: FeatureInfo;
  today: Value;
  change: Change | undefined;
  isNew: boolean;
  /** Undefined takes the change back. */
  onChange(change: Change | undefined): void;
}

/** A few extreme prices must not squeeze all the usual ones into a corner of the slider. */
function sliderRange({ spread, step = 1, type }: FeatureInfo, today: number): [number, number] {
  if (type === "opinion" || !spread) return [0, 1];
  const reach = 4 * (spread.upperQuartile - spread.lowerQuartile) || Number.POSITIVE_INFINITY;
  const low = Math.min(today, Math.max(spread.min, spread.lowerQuartile - reach));
  const high = Math.max(today, Math.min(spread.max, spread.upperQuartile + reach));
  return [Math.floor(low / step) * step, Math.ceil(high / step) * step];
}

const tidy = (value: number): number => Number(value.toPrecision(12));

function Slider({ feature, today, change, isNew, onChange }: ControlProps) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const isOpinion = feature.type === "opinion";
  const scale = isOpinion ? 100 : 1;
  const show = (value: unknown) => (isOpinion ? Math.round(Number(value) * scale) : Number(value));
  const [min, max] = sliderRange(feature, Number(today.value)).map((end) => tidy(end * scale));
  const shown = show(change ?? today.value);
  const set = (value: number) => onChange(value === show(today.value) && !today.estimate ? undefined : value / scale);
  return (
    <div className="slider">
      <label htmlFor={id}>{capital(feature.label)}</label>
      <span className="amount">
        <input
          type="number"
          step="any"
          min={min < 0 ? undefined : 0}
          aria-label={`${capital(feature.label)}, exactly`}
          className={change === undefined && today.estimate ? "estimate" : undefined}
          value={typed ?? shown}
          onBlur={() => setTyped(undefined)}
          onChange={({ target: { value, valueAsNumber } }) => {
            setTyped(value);
            if (Number.isFinite(valueAsNumber))
              set(isOpinion ? Math.min(max, Math.max(min, valueAsNumber)) : valueAsNumber);
          }}
        />
        <small className={/\p{Sc}/u.test(feature.unit ?? "") ? "money" : undefined}>
          {isOpinion ? "/100" : feature.unit}
        </small>
      </span>
      <input
        id={id}
        type="range"
        {...{ min, max }}
        step={tidy((feature.step ?? 1) * scale)}
        value={shown}
        onChange={({ target }) => set(target.valueAsNumber)}
      />
      <small className="facts">
        {!isNew && (
          <span>
            Today <ValueText value={today} />
          </span>
        )}
        <span>Typical {feature.usual}</span>
      </small>
    </div>
  );
}

function Choices({ feature, today, change, onChange }: ControlProps) {
  const had = today.value as string[];
  const { add = [], remove = [] } = (change ?? {}) as { add?: string[]; remove?: string[] };
  function toggle(value: string, isOn: boolean): void {
    const next = had.includes(value)
      ? { add, remove: toggled(remove, value, !isOn) }
      : { add: toggled(add, value, isOn), remove };
    onChange(next.add.length + next.remove.length > 0 ? next : undefined);
  }
  const values = (feature.values ?? []).map(({ value }) => value);
  return (
    <fieldset>
      <legend>{capital(feature.label)}</legend>
      <LongList entries={values} first={Math.max(14, ...add.map((value) => values.indexOf(value) + 1))}>
        {(shown) => (
          <div className="chips">
            {shown.map((value) => (
              <ChipToggle
                key={value}
                checked={add.includes(value) || (had.includes(value) && !remove.includes(value))}
                onChange={(isOn) => toggle(value, isOn)}
              >
                {capital(value)}
              </ChipToggle>
            ))}
          </div>
        )}
      </LongList>
    </fieldset>
  );
}

function Control(props: ControlProps) {
  const { feature, today, change, onChange } = props;
  const { type, single, levels, values = [] } = feature;
  if (type === "numeric" || type === "opinion") return <Slider {...props} />;
  if (type === "categorical" && !single) return <Choices {...props} />;
  if (type === "binary") {
    return (
      <Switch
        checked={Boolean(change ?? today.value)}
        onChange={(isOn) => onChange(isOn === today.value ? undefined : isOn)}
      >
        {capital(feature.label)}
      </Switch>
    );
  }
  const now = today.estimate ? "" : String(today.value);
  const added = (change as { add?: string[] } | undefined)?.add?.[0];
  return (
    <Select
      label={capital(feature.label)}
      none={now === "" ? "Not known" : undefined}
      value={added ?? String(change ?? now)}
      options={(levels ?? values.map(({ value }) => value)).map((value) => [value, capital(value)])}
      onChange={(value) => onChange(value === now ? undefined : value)}
    />
  );
}

interface ControlsProps {
  today: Value[];
  changes: Changes;
  isNew: boolean;
  onChange(changes: Changes): void;
}

export function Controls({ today, changes, isNew, onChange }: ControlsProps) {
  const { features } = useMarket();
  const isFixed = ({ fixed }: FeatureInfo) => fixed && !isNew;
  const control = (feature: FeatureInfo) => (
    <div key={feature.name} className={changes.has(feature.name) ? "control changed" : "control"}>
      <Control
        feature={feature}
        today={valueFor(today, feature.name) as Value}
        change={changes.get(feature.name)}
        isNew={isNew}
        onChange={(change) => {
          const others = [...changes].filter(([name]) => name !== feature.name);
          onChange(new Map(change === undefined ? others : [...others, [feature.name, change]]));
        }}
      />
    </div>
  );
  const fixed = features.filter(isFixed);
  const [startsOpen] = useState(fixed.some(({ name }) => changes.has(name)));
  return (
    <>
      {features.filter((feature) => !isFixed(feature)).map(control)}
      {fixed.length > 0 && (
        <details open={startsOpen}>
          <summary>Things that are hard to change</summary>
          <div className="stack">{fixed.map(control)}</div>
        </details>
      )}
    </>
  );
}
