import { useState } from "react";
import { counted } from "../../../../core/wording.ts";
import { ENCODINGS, type Encoding } from "../../../../markets/tables/encodings.ts";
import type { Catalogue } from "../../../../watches/service/matrix/schemas.ts";
import { sendCatalogue } from "../../../api-client/matrix.ts";
import { client } from "../../client.ts";
import { Button, Field, Form, Input, Select } from "../../parts/controls.tsx";
import { Card, Notes } from "../../parts/page.tsx";
import { useAction } from "../../parts/queries.ts";
import { ErrorNotice, Progress } from "../../parts/states.tsx";
import { timeText } from "../../words.ts";

export function CatalogueCard({ watch, catalogue }: { watch: string; catalogue?: Catalogue }) {
  const [file, setFile] = useState<File>();
  const [given, setGiven] = useState({ currency: "", name: "", price: "", encoding: "" });
  const set = (key: keyof typeof given) => (value: string) => setGiven({ ...given, [key]: value });
  const upload = useAction(
    async (chosen: File) => {
      const { currency, encoding, ...columns } = given;
      const options = {
        file: chosen.name,
        columns,
        currency: currency || undefined,
        encoding: (encoding as Encoding) || undefined,
      };
      await client.finish(await sendCatalogue(client, watch, chosen, options));
    },
    { showsOwnError: true },
  );
  const remove = useAction(() => client.call("DELETE /v1/watches/{watch}/catalogue", { watch }));
  const read = Object.entries(catalogue?.columns ?? {}).map(([field, heading]) => `${field} from “${heading}”`);
  return (
    <Card
      title="Your catalogue"
      lead={
        catalogue
          ? `${catalogue.file}, uploaded ${timeText(catalogue.uploadedAt)}, has ${counted(catalogue.products, "product")}: ${read.join(", ")}.`
          : "An export from Shopify, WooCommerce or Google Merchant Center, or any table of names and prices."
      }
      actions={
        catalogue && (
          <Button kind="quiet" onClick={() => remove.mutate()}>
            Remove
          </Button>
        )
      }
    >
      <Form onSubmit={() => file && upload.mutate(file)}>
        <Notes notes={catalogue?.notes ?? []} tone="warn" />
        <Field label={catalogue ? "A newer export" : "Your product export"}>
          {(props) => <input {...props} type="file" required onChange={({ target }) => setFile(target.files?.[0])} />}
        </Field>
        <details open={upload.isError || undefined}>
          <summary>Currency, columns and encoding</summary>
          <div className="stack">
            <Input
              label="Currency"
              hint="For prices that state none, such as EUR."
              pattern="[A-Za-z]{3}"
              value={given.currency}
              onChange={set("currency")}
            />
            <Input label="Heading of the names" value={given.name} onChange={set("name")} />
            <Input label="Heading of the prices" value={given.price} onChange={set("price")} />
            <Select
              label="Encoding"
              none="UTF-8"
              value={given.encoding}
              options={ENCODINGS.map((name) => [name, name])}
              onChange={set("encoding")}
            />
          </div>
        </details>
        {upload.error && <ErrorNotice error={upload.error} />}
        {upload.isPending ? (
          <Progress text="Reading your catalogue…" />
        ) : (
          <div className="actions">
            <Button type="submit">Upload</Button>
          </div>
        )}
      </Form>
    </Card>
  );
}
