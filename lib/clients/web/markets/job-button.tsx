import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Job } from "../../../platform/jobs/schema.ts";
import { setParams, useParams } from "../address.ts";
import { Button } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { ErrorNotice } from "../parts/states.tsx";
import { sizeText } from "../words.ts";
import { useAnswer, useMarket } from "./market.ts";

/** The job in the URL, unless it answers another question than this one, or an older market. */
export function useAskedJob(question: unknown): { id?: string; show(job: Job): void } {
  const { version } = useMarket();
  const notRivals = useAnswer("not-rivals", {}).data?.notRivals;
  const asked = fingerprint(JSON.stringify([question, version, notRivals]));
  const [id, askedThen] = useParams().get("job")?.split("~") ?? [];
  return { id: asked === askedThen ? id : undefined, show: (job) => setParams({ job: `${job.id}~${asked}` }) };
}

const fingerprint = (text: string): string =>
  [...text].reduce((hash, character) => (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) >>> 0, 0).toString(36);

export function JobButton({
  begin,
  onBegun,
  children,
}: {
  begin(): Promise<Job>;
  onBegun(job: Job): void;
  children: ReactNode;
}) {
  const start = useMutation({ mutationFn: begin });
  return (
    <>
      <div className="actions">
        <Button disabled={start.isPending} onClick={() => start.mutate(undefined, { onSuccess: onBegun })}>
          {children}
        </Button>
      </div>
      {start.error && <ErrorNotice error={start.error} />}
    </>
  );
}

export function Downloads({ job: { files = [] } }: { job: Job }) {
  return (
    <div className="actions">
      {files.map(({ name, size, url }) => (
        <a key={name} href={url} download={name} className="button quiet">
          <Icon name="download" />
          {name} ({sizeText(size)})
        </a>
      ))}
    </div>
  );
}
