import { useState } from "react";
import { Link } from "wouter";
import { counted, whole } from "../../../../core/wording.ts";
import type { Matrix } from "../../../../watches/service/matrix/schemas.ts";
import type { Watch } from "../../../../watches/service/schemas.ts";
import { type MatrixView, matrixFile } from "../../../api-client/matrix.ts";
import { address, setParams, useKeptParam, useParams } from "../../address.ts";
import { client } from "../../client.ts";
import { Button, Input, Select, saveText } from "../../parts/controls.tsx";
import { NextPage } from "../../parts/lists.tsx";
import { Card, Heading, Notes } from "../../parts/page.tsx";
import { useAction, usePages } from "../../parts/queries.ts";
import { Empty, Loaded } from "../../parts/states.tsx";
import { useThrottled } from "../../parts/throttle.ts";
import { useMayEdit } from "../../session.ts";
import { CatalogueCard } from "./catalogue.tsx";
import { MatrixTable } from "./matrix-table.tsx";
import { RivalTiles } from "./rivals.tsx";

const FILTERS = [
  ["dearer", "A rival is cheaper"],
  ["cheapest", "Nobody is cheaper"],
  ["matched", "Sold by a rival"],
  ["unmatched", "Sold by no rival"],
] as const;

const ORDERS = [
  ["gap", "Dearest against rivals"],
  ["-gap", "Cheapest against rivals"],
  ["name", "Name"],
  ["price", "Lowest price"],
  ["-price", "Highest price"],
] as const;

function Doubts({ watch, rivals }: { watch: string } & Pick<Matrix, "rivals">) {
  const count = rivals.reduce((sum, { doubtful }) => sum + doubtful, 0);
  if (count === 0) return null;
  return (
    <div className="notice warn">
      <p>
        <Link href={address(`/watches/${watch}/matches`)}>
          Check {counted(count, "doubtful match", "doubtful matches")}
        </Link>
        . Until you do, {count === 1 ? "it counts" : "they count"} for nothing.
      </p>
    </div>
  );
}

export function MatrixPage({ watch: { name: watch, lastRun } }: { watch: Watch }) {
  const params = useParams();
  const [typed, setTyped] = useState(params.get("q") ?? "");
  const q = useThrottled(typed.trim(), 400);
  useKeptParam("q", q);
  const [only, order] = [params.get("only") ?? undefined, params.get("sort") ?? "gap"];
  const view = { q, only, sort: order.replace("-", ""), reverse: order.startsWith("-") } as MatrixView;
  const query = usePages("GET /v1/watches/{watch}/matrix", { watch, query: { ...view, limit: 50 } }, lastRun?.id);
  const download = useAction(async (format: "csv" | "xlsx") =>
    saveText(`${watch}-matrix.${format}`, await matrixFile(client, watch, view, format)),
  );
  const mayEdit = useMayEdit();
  const head = query.data?.pages[0];
  const isFilled = head && head.products > 0 && head.rivals.length > 0;
  return (
    <>
      <Heading
        title="Price matrix"
        lead={
          isFilled
            ? `A rival undercuts you on ${whole(head.dearer)} of your ${counted(head.products, "product")}.`
            : "Your products, with each rival’s price beside yours."
        }
        actions={
          isFilled &&
          (["csv", "xlsx"] as const).map((format) => (
            <Button key={format} disabled={download.isPending} onClick={() => download.mutate(format)}>
              Download {format === "csv" ? "CSV" : "for Excel"}
            </Button>
          ))
        }
      />
      <Loaded query={query}>
        {({ pages: [{ rivals, products, total, notes, catalogue }], pages }) => (
          <>
            <Notes notes={notes} />
            <Doubts watch={watch} rivals={rivals} />
            {isFilled ? (
              <>
                <RivalTiles watch={watch} rivals={rivals} />
                <Card
                  title={counted(total, "product")}
                  actions={
                    <>
                      <Input
                        label="Find a product"
                        hideLabel
                        placeholder="Find a product"
                        type="search"
                        value={typed}
                        onChange={setTyped}
                      />
                      <Select
                        label="Show"
                        hideLabel
                        none="All products"
                        value={only}
                        options={FILTERS}
                        onChange={(chosen) => setParams({ only: chosen })}
                      />
                      <Select
                        label="Sort by"
                        hideLabel
                        value={order}
                        options={ORDERS}
                        onChange={(sort) => setParams({ sort })}
                      />
                    </>
                  }
                >
                  <MatrixTable watch={watch} rivals={rivals} rows={pages.flatMap(({ rows }) => rows)} />
                  <NextPage query={query} />
                </Card>
              </>
            ) : (
              <Empty title={products === 0 ? "None of your products is known yet" : "No rival has been read yet"}>
                {products === 0
                  ? "Upload your shop’s product export, or name your own site in the settings."
                  : "The matrix fills with the next check."}
              </Empty>
            )}
            {mayEdit && <CatalogueCard watch={watch} catalogue={catalogue} />}
          </>
        )}
      </Loaded>
    </>
  );
}
