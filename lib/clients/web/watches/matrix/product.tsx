import { capital } from "../../../../core/wording.ts";
import type { Product } from "../../../../watches/service/matrix/schemas.ts";
import { stockOf } from "../../../../watches/service/matrix/table.ts";
import { perPeriod } from "../../../../watches/service/reports/wording.ts";
import { OutsideLink } from "../../parts/lists.tsx";
import { money } from "../wording.ts";

export const priceOf = ({ price, currency, period }: Product): string =>
  price === undefined ? "No price" : money(price, currency) + perPeriod(period);

/** Our product and a rival's, side by side. */
export function TwoProducts({ ours, theirs, siteName }: { ours: Product; theirs: Product; siteName: string }) {
  return (
    <div className="two-products">
      {[ours, theirs].map((product) => {
        const { id, url, name, brand, mpn, gtin, sku } = product;
        const facts = Object.entries({ Brand: brand, "Part number": mpn, Barcode: gtin, SKU: sku });
        return (
          <div key={id} className="stack tight">
            <small>{product === ours ? "Yours" : siteName}</small>
            <OutsideLink url={url}>{name}</OutsideLink>
            <strong>{priceOf(product)}</strong>
            <small>{capital(stockOf(product))}</small>
            <small>{facts.flatMap(([fact, value]) => (value ? `${fact}: ${value}` : [])).join(" · ")}</small>
          </div>
        );
      })}
    </div>
  );
}
