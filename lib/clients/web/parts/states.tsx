import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Place } from "../../../core/errors.ts";
import { timeLeft } from "../../../core/time-left.ts";
import { whole, withoutKeys } from "../../../core/wording.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import { ServiceError, statusOf } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { useMayEdit } from "../session.ts";
import { Heading, Prose } from "./page.tsx";
import { inPlainWords } from "./plain-errors.ts";
import { useAction, useJob } from "./queries.ts";

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Progress({ text, value }: { text: string; value?: number }) {
  const [remaining] = useState(() => timeLeft());
  return (
    <div className="progress">
      <p role="status">
        {text} {remaining(text, value ?? 0)}
      </p>
      <progress aria-label={text} value={value || undefined} />
    </div>
  );
}

export function ErrorNotice({ error, retry }: { error: Error; retry?(): void }) {
  const { file, row, column } = error instanceof ServiceError ? error.problem : ({} as Place);
  const place = Object.entries({ File: file, Row: row && whole(row), Column: column }).filter(([, value]) => value);
  const said = [file, row && `row ${row}`, column && `column "${column}"`].filter(Boolean).join(", ");
  const reason = said && error.message.startsWith(`${said}: `) ? error.message.slice(said.length + 2) : error.message;
  return (
    <div className="notice bad" role="alert">
      {place.length > 0 && (
        <dl className="place">
          {place.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <p className="sentence">
        <Prose text={inPlainWords(error) ?? withoutKeys(reason)} />
      </p>
      {retry && (
        <button type="button" className="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

type Asked<Reply> = Pick<UseQueryResult<Reply>, "data" | "error" | "isPlaceholderData"> & { refetch(): unknown };

/** The loading and error states of a query, or else its answer. */
export function Loaded<Reply>({ query, children }: { query: Asked<Reply>; children(reply: Reply): ReactNode }) {
  const { data, error } = query;
  const status = statusOf(error) ?? 0;
  const isFinal = status >= 400 && status < 429;
  const failure = error && <ErrorNotice error={error} retry={isFinal ? undefined : () => query.refetch()} />;
  if (data === undefined || isFinal) return failure || <Loading />;
  // A refresh that fails must not take away a form that is half filled in.
  return (
    <div className="stack" aria-busy={query.isPlaceholderData}>
      {failure}
      {children(data)}
    </div>
  );
}

interface JobViewProps<Result> {
  id: string;
  doing: string;
  children(result: Result, job: Job): ReactNode;
}

export function JobView<Result>({ id, doing, children }: JobViewProps<Result>) {
  const cancel = useAction(() => client.call("POST /v1/jobs/{job}/cancel", { job: id }));
  return (
    <Loaded query={useJob(id)}>
      {(job) => {
        if (job.error?.code === "cancelled") return <p role="status">Cancelled.</p>;
        if (job.error) return <ErrorNotice error={ServiceError.of(job.error)} />;
        return job.state === "done" ? (
          children(job.result as Result, job)
        ) : (
          <>
            <Progress text={doing} value={job.progress} />
            <div className="actions">
              <button
                type="button"
                className="button quiet"
                disabled={cancel.isPending}
                onClick={() => cancel.mutate()}
              >
                Cancel
              </button>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

export function NotFound() {
  return (
    <Heading
      title="There is no such page"
      lead={
        <>
          Check the address, or <Link href="/">go to your markets</Link>.
        </>
      }
    />
  );
}

export function EditorsOnly({ children }: { children: ReactNode }) {
  if (useMayEdit()) return children;
  return <Heading title="Your token can only read" lead="Sign in with the admin token to make changes." />;
}
