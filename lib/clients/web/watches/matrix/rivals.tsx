import { useMemo } from "react";
import { Link } from "wouter";
import { capital, counted, percent } from "../../../../core/wording.ts";
import type { MatrixRival } from "../../../../watches/service/matrix/schemas.ts";
import { stockOf } from "../../../../watches/service/matrix/table.ts";
import type { Watch } from "../../../../watches/service/schemas.ts";
import { address, useParams } from "../../address.ts";
import { NextPage, OutsideLink } from "../../parts/lists.tsx";
import { Card, Heading, Table } from "../../parts/page.tsx";
import { usePages } from "../../parts/queries.ts";
import { Loaded } from "../../parts/states.tsx";
import { PriceChart } from "../price-chart.tsx";
import { priceOf } from "./product.tsx";

function standing({ index }: MatrixRival): string {
  if (!index) return "No price can be compared with yours.";
  const gap = index.index / 100 - 1;
  const words = gap === 0 ? "Level with you" : `${percent(Math.abs(gap))} ${gap < 0 ? "cheaper" : "dearer"} than you`;
  return `${words}, over ${counted(index.products, "product")}.`;
}

function RivalTile({ watch, rival }: { watch: string; rival: MatrixRival }) {
  const { site, name, index, history, cheaper, onlyTheirs } = rival;
  const lines = useMemo(() => {
    const points = history.map(({ at, index: price }) => ({ at, price }));
    return [{ points, seenAt: index?.at ?? points.at(-1)?.at ?? "" }];
  }, [history, index]);
  const summary = history.map((point) => `${point.index} on ${counted(point.products, "product")}`).slice(-5);
  return (
    <Card
      title={name}
      lead={standing(rival)}
      actions={
        index && (
          <span className="figure" title="Price index, with yours at 100">
            {index.index}
          </span>
        )
      }
    >
      {history.length > 1 && (
        <PriceChart
          lines={lines}
          height={90}
          summary={`The price index, with yours at 100: ${summary.join(", then ")}.`}
        />
      )}
      <small>
        Undercuts you on {cheaper > 0 ? counted(cheaper, "product") : "nothing"}.{" "}
        {onlyTheirs > 0 && (
          <Link href={address(`/watches/${watch}/theirs`, { rival: site })}>
            Sells {counted(onlyTheirs, "product")} that you don’t
          </Link>
        )}
      </small>
    </Card>
  );
}

export function RivalTiles({ watch, rivals }: { watch: string; rivals: MatrixRival[] }) {
  return (
    <div className="rival-tiles">
      {rivals.map((rival) => (
        <RivalTile key={rival.site} watch={watch} rival={rival} />
      ))}
    </div>
  );
}

export function OnlyTheirs({ watch: { name: watch, lastRun } }: { watch: Watch }) {
  const rival = useParams().get("rival") ?? undefined;
  const query = usePages("GET /v1/watches/{watch}/only-theirs", { watch, query: { rival, limit: 50 } }, lastRun?.id);
  return (
    <>
      <Heading title="What they sell and you don’t" lead="Rivals’ products that match none of yours." />
      <Loaded query={query}>
        {({ pages }) => (
          <Card title={counted(pages[0].total, "product")}>
            <Table name="Their products" head={["Product", "Rival", "Price", "Stock"]}>
              {pages
                .flatMap(({ products }) => products)
                .map((product) => (
                  <tr key={product.id}>
                    <th scope="row">
                      <OutsideLink url={product.url}>{product.name}</OutsideLink>
                    </th>
                    <td>{product.siteName}</td>
                    <td>{priceOf(product)}</td>
                    <td>{capital(stockOf(product))}</td>
                  </tr>
                ))}
            </Table>
            <NextPage query={query} />
          </Card>
        )}
      </Loaded>
    </>
  );
}
