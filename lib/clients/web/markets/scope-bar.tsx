import { useState } from "react";
import { capital, counted, whole } from "../../../core/wording.ts";
import { narrowingPhrases } from "../../../markets/engine/narrowing-text.ts";
import type { AppliedScope } from "../../../markets/engine/schemas/answers.ts";
import type { ScopeRule } from "../../../markets/engine/schemas/items.ts";
import { setParams } from "../address.ts";
import { Button, type Option, Select, Switch } from "../parts/controls.tsx";
import { numbered } from "../parts/page.tsx";
import { useMarket } from "./market.ts";
import { useNarrowing } from "./view-state.ts";
import { needText, ruleText } from "./wording.tsx";

/** Counts only the customers with one need. */
export function CustomerSelect({ hideLabel }: { hideLabel?: boolean }) {
  const market = useMarket();
  const needs = market.features
    .flatMap(({ name, share, always, values }) => {
      if (values) return values.slice(0, 30).map(({ value, share }) => ({ need: `${name}=${value}`, share }));
      return always ? [] : [{ need: name, share }];
    })
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
  if (!market.hasSegments) return null;
  return (
    <Select
      label="Customers"
      hideLabel={hideLabel}
      none="All customers"
      value={useNarrowing().needs?.[0]}
      options={needs.map(({ need }) => [need, `Those who care about ${needText(need, market)}`])}
      onChange={(need) => setParams({ needs: need })}
    />
  );
}

function Narrowing() {
  const { definition, price, hasPlaces, labelOf } = useMarket();
  const { km, within, where } = useNarrowing();
  const distances = [0.5, 1, 2, 5, 10, 25, 50].map((far): Option => [String(far), `Within ${far} km`]);
  const gaps = [10, 20, 30, 50].map((gap): Option => [`${price}=${gap}%`, `Within ${gap}% of yours`]);
  const counts = [1, 5, 10, 50].map((least): Option => [`reviews>=${least}`, `At least ${least}`]);
  return (
    <div className="fields">
      <CustomerSelect />
      {price && (
        <Select
          label={capital(labelOf(price))}
          none="No further limit"
          value={within?.[0]}
          options={gaps}
          onChange={(gap) => setParams({ within: gap })}
        />
      )}
      {hasPlaces && (
        <Select
          label="Distance"
          none="No further limit"
          value={km?.toString()}
          options={distances}
          onChange={(far) => setParams({ km: far })}
        />
      )}
      {definition.reviews && (
        <Select
          label="Reviews"
          none="Any number"
          value={where?.[0]}
          options={counts}
          onChange={(least) => setParams({ where: least })}
        />
      )}
    </div>
  );
}

function Rule({ rule }: { rule: ScopeRule }) {
  return (
    <li className="chip">
      {ruleText(rule, useMarket())}
      {rule.skipped && <small title="Yours is not known, so this rule does not apply">skipped</small>}
      {!!rule.cut && <small title={`This rule leaves out ${whole(rule.cut)}`}>−{whole(rule.cut)}</small>}
    </li>
  );
}

/** Who counts as a rival, in view and switchable. */
export function ScopeBar({ applied }: { applied?: AppliedScope }) {
  const market = useMarket();
  const { scope, ...narrowed } = useNarrowing();
  const isNarrowed = Object.values(narrowed).some(Boolean);
  const [isOpen, setOpen] = useState(isNarrowed);
  const isOn = scope !== "off";
  const asked = narrowingPhrases({ ...narrowed, needs: undefined }).map((text): ScopeRule => ({ kind: "where", text }));
  const rules = applied?.rules ?? [...(isOn ? market.scope : []), ...asked];
  return (
    <section className="scope" aria-label="Who counts as a rival">
      <div className="scope-line">
        {market.scope.length > 0 && (
          <Switch checked={isOn} onChange={(on) => setParams({ scope: on ? undefined : "off" })}>
            Only comparable {market.nouns}
          </Switch>
        )}
        <ul className="chips">
          {rules.length === 0 && <li className="muted">Any {market.noun} can be a rival</li>}
          {numbered(rules).map(([key, rule]) => (
            <Rule key={key} rule={rule} />
          ))}
          {narrowed.needs?.map((need) => (
            <li key={need} className="chip">
              Customers who care about {needText(need, market)}
            </li>
          ))}
        </ul>
        {applied?.left !== undefined && <span className="muted">{counted(applied.left, "possible rival")}</span>}
        <Button kind="quiet" icon="sliders" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Narrow
        </Button>
      </div>
      {isOpen && <Narrowing />}
    </section>
  );
}
