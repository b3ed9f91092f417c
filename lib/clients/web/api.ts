import type { Problem } from "../../api/schemas.ts";
import type { Failure } from "../../platform/failure.ts";
import { session, signOut } from "./session.ts";

export class ApiError extends Error {
  /** 0 if no answer came. */
  readonly status: number;
  readonly place: Pick<Failure, "file" | "row" | "column">;

  constructor({ message, file, row, column }: Omit<Failure, "code">, status = 400) {
    super(message);
    this.status = status;
    this.place = { file, row, column };
  }
}

interface Options {
  body?: unknown;
  signal?: AbortSignal;
}

export async function request<Reply>(method: string, path: string, { body, signal }: Options = {}): Promise<Reply> {
  const { token = "" } = session.get();
  const refuse = () => token === session.get().token && signOut({ refused: true });
  // No header can hold other characters, so no real token does.
  if (/[^\x20-\x7e]/.test(token)) refuse();
  const response = await fetch(`/v1${path}`, {
    method,
    signal,
    headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { "content-type": "application/json" }) },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError({ message: "Compset cannot be reached. Check that it is running, and that you are online." }, 0);
  });
  if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Reply;
  if (response.status === 401) refuse();
  // A gateway's own refusal is no problem document.
  const problem: Partial<Problem> = await response.json().catch(() => ({}));
  const message = problem.detail ?? `Compset answered with an error (${response.status}). Try again in a moment.`;
  throw new ApiError({ ...problem, message }, response.status);
}

/** Fetches a paged list to its end. */
export async function allPages<Page extends { next?: string }>(at: (cursor?: string) => string): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await request<Page>("GET", at(pages.at(-1)?.next)));
  while (pages.at(-1)?.next);
  return pages;
}
