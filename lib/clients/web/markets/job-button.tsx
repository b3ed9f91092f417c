import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Job } from "../../../platform/jobs/schema.ts";
import { setParams } from "../address.ts";
import { Button } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { Failure } from "../parts/states.tsx";
import { sizeText } from "../words.ts";

/** Starts a job, and puts its id in the address so that a reload finds it again. */
export function JobButton({ begin, children }: { begin(): Promise<Job>; children: ReactNode }) {
  const start = useMutation({ mutationFn: begin });
  const onSuccess = ({ id }: Job) => setParams({ job: id });
  return (
    <>
      <div className="actions">
        <Button disabled={start.isPending} onClick={() => start.mutate(undefined, { onSuccess })}>
          {children}
        </Button>
      </div>
      {start.error && <Failure error={start.error} />}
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
