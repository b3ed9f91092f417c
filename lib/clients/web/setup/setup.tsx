import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Draft } from "../../../markets/draft/schema.ts";
import { setParams, useParams } from "../address.ts";
import { Button, Form, RemoveButton } from "../parts/controls.tsx";
import { Heading } from "../parts/page.tsx";
import { Failure, JobView } from "../parts/states.tsx";
import { MarketName, useBuild, useTransfer } from "./build.tsx";
import { DraftForm } from "./draft-form.tsx";
import { ChosenFile, DropZone, FileSlots } from "./file-slots.tsx";
import {
  type ByRole,
  MARKET_FILE,
  marketFileText,
  type OwnFile,
  placeFiles,
  ROLES,
  readOwnFile,
  tablesOf,
  withFiles,
} from "./market-file.ts";
import type { Chosen, SetupProps } from "./props.ts";
import { startDraft } from "./transfer.ts";

function FilesStep({ market, base, files, setFiles }: SetupProps & Chosen) {
  const [own, setOwn] = useState<OwnFile>();
  const build = useBuild();
  const draft = useTransfer((items: File, onStep) => startDraft(items, files.reviews, onStep));
  const expected = own?.tables ?? tablesOf(base ?? {});
  const drop = useMutation({
    async mutationFn(dropped: File[]) {
      const read = await Promise.all(dropped.map(readOwnFile));
      const brought = read.find(Boolean) ?? own;
      setOwn(brought);
      const tables = dropped.filter((_, at) => !read[at]);
      setFiles(placeFiles(tables, files, brought?.tables ?? expected));
    },
  });
  const review = () =>
    files.items && draft.start(files.items, { onSuccess: (id) => setParams({ draft: id }, { step: true }) });

  function submit(): void {
    if (own) {
      const marketFile = { name: own.file.name, content: own.file };
      build.start({ market: market ?? own.market, marketFile, tables: own.tables, files });
    } else if (base && market && !gainsReviews) {
      const definition = withFiles(base, files);
      const marketFile = { name: MARKET_FILE, content: new Blob([marketFileText(definition)]) };
      build.start({ market, marketFile, tables: tablesOf(definition), files });
    } else review();
  }

  const gainsReviews = files.reviews && !base?.reviews;
  const keepsSettings = base && !gainsReviews && !own;
  const isHeld = build.isPending || draft.isPending || !files.items;
  return (
    <Form onSubmit={submit}>
      <DropZone onFiles={drop.mutate} />
      {drop.error && <Failure error={drop.error} />}
      <div className="card">
        <FileSlots
          roles={ROLES.filter((role) => !own || own.tables[role])}
          {...{ files, expected }}
          onChange={setFiles}
        >
          {own && (
            <ChosenFile title="Market file" file={own.file}>
              <RemoveButton label={`Remove ${own.file.name}`} onClick={() => setOwn(undefined)} />
            </ChosenFile>
          )}
        </FileSlots>
        {own && !market && <MarketName name={own.market} onChange={(name) => setOwn({ ...own, market: name })} />}
      </div>
      {build.state}
      {draft.state}
      <div className="actions">
        <Button type="submit" kind="primary" disabled={isHeld}>
          {own || keepsSettings ? "Upload and build" : "Continue"}
        </Button>
        {keepsSettings && (
          <Button disabled={isHeld} onClick={review}>
            Change the settings first
          </Button>
        )}
        {files.items && files.reviews && (
          <Button
            kind="quiet"
            icon="swap"
            onClick={() => setFiles({ ...files, items: files.reviews, reviews: files.items })}
          >
            Swap items and reviews
          </Button>
        )}
      </div>
    </Form>
  );
}

export default function Setup(props: SetupProps) {
  const [files, setFiles] = useState<ByRole<File>>({});
  const job = useParams().get("draft");
  const shared = { ...props, files, setFiles };
  if (!job) {
    return (
      <div className="narrow stack">
        <Heading
          title={props.market ? "Upload new data" : "Start a market"}
          lead={
            props.base
              ? "The new files replace the old ones. Until they are built, answers come from the old."
              : "Bring a table of your market’s items and a table of their reviews. Compset works out the rest."
          }
        />
        <FilesStep {...shared} />
      </div>
    );
  }
  return (
    <div className="narrow stack">
      <Heading
        title="Check the settings"
        lead={
          props.base
            ? "These are the market’s settings today."
            : "This is how Compset reads your files. Change anything that is wrong."
        }
        actions={<Button onClick={() => setParams({ draft: undefined }, { step: true })}>Back to the files</Button>}
      />
      <JobView<Draft> id={job} doing="Looking through your files…">
        {(draft) => <DraftForm key={job} job={job} draft={draft} {...shared} />}
      </JobView>
    </div>
  );
}
