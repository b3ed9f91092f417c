import { useEffect } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Query = Record<string, string | number | readonly string[] | undefined>;

function withQuery(params: URLSearchParams, query: Query): string {
  for (const [name, value] of Object.entries(query)) {
    params.delete(name);
    for (const one of [value ?? []].flat()) if (one !== "") params.append(name, String(one));
  }
  return params.size > 0 ? `?${params}` : "";
}

export const address = (path: string, query: Query = {}): string => path + withQuery(new URLSearchParams(), query);

/** The router's own hook decodes the query once too often for an id that holds a per cent sign. */
export const useParams = (): URLSearchParams => new URLSearchParams(useSearch());

/** Changes a part of the query. Only a `step` is something that the Back button undoes. */
export function setParams(query: Query, { step = false } = {}): void {
  navigate(location.pathname + withQuery(new URLSearchParams(location.search), query), { replace: !step });
}

/** Copies a view's own state into the address, for a reload to start from. */
export function useKeptParam(name: string, value: string): void {
  const isKept = (useParams().get(name) ?? "") === value;
  useEffect(() => {
    if (!isKept) setParams({ [name]: value });
  }, [isKept, name, value]);
}

/** The address if it is safe to link to. Items files and crawled pages can hold any text. */
export const webAddress = (text = ""): URL | undefined =>
  /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
