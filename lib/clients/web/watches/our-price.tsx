import { capital } from "../../../core/wording.ts";
import { priceGap } from "../../../watches/service/reports/wording.ts";
import type { PriceSeries } from "../../../watches/service/schemas.ts";
import { OutsideLink } from "../parts/lists.tsx";
import { money } from "./wording.ts";

export function OurPrice({ theirs, ours, currency }: { theirs?: number } & Pick<PriceSeries, "ours" | "currency">) {
  if (theirs === undefined || !ours) return null;
  return (
    <small>
      {capital(priceGap(theirs, ours.price))}{" "}
      <OutsideLink url={ours.url}>your {money(ours.price, currency)}</OutsideLink>
    </small>
  );
}
