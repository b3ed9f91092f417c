import {
  keepPreviousData,
  QueryClient,
  type UseQueryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { MarketSummary } from "../../../api/markets/schemas.ts";
import type { Job } from "../../../platform/jobs/schema.ts";
import type { WatchesReply } from "../../../watches/service/schemas.ts";
import { address, type Query } from "../address.ts";
import { ApiError, allPages, request } from "../api.ts";
import { session } from "../session.ts";
import { toast } from "./toast.tsx";

export const POLL_MS = 700;
/** For what changes by itself, as a schedule starts a run. */
export const SLOW_POLL_MS = 15_000;

const mayPass = (error: Error): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status > 500);

// The service may be on this machine, so being offline is no reason to hold a request back.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: 10_000, networkMode: "always", retry: (tries, error) => tries < 2 && mayPass(error) },
    mutations: { networkMode: "always" },
  },
});

session.subscribe(() => queryClient.clear());

export type GetOptions<Reply> = Omit<UseQueryOptions<Reply>, "queryKey" | "queryFn">;

/** Keeps the last answer in view while the next is fetched. */
export const STEADY = { placeholderData: keepPreviousData };

export function useGet<Reply>(path: string, options: GetOptions<Reply> = {}) {
  return useQuery<Reply>({ queryKey: [path], queryFn: ({ signal }) => request("GET", path, { signal }), ...options });
}

export function usePages<Page extends { next?: string }>(path: string, query: Query, stamp?: unknown) {
  return useInfiniteQuery({
    queryKey: [path, query, stamp],
    queryFn: ({ pageParam, signal }) =>
      request<Page>("GET", address(path, { ...query, cursor: pageParam }), { signal }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    ...STEADY,
  });
}

/** A change that the user asks for. What is on the screen is fetched again afterwards. */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  { showsOwnError = false } = {},
) {
  return useMutation({
    mutationFn: act,
    onSuccess: () => queryClient.invalidateQueries(),
    onError: ({ message }) => showsOwnError || toast({ text: message, isError: true }),
  });
}

export const isOver = ({ state }: { state: string }): boolean => state === "done" || state === "failed";

export function useJob<Result>(id: string) {
  return useGet<Job<Result>>(`/jobs/${encodeURIComponent(id)}`, {
    refetchInterval: ({ state }) => (state.data && !isOver(state.data) ? POLL_MS : false),
  });
}

export function useMarkets() {
  return useQuery({
    queryKey: ["markets"],
    queryFn: () => allPages<{ markets: MarketSummary[]; next?: string }>((cursor) => address("/markets", { cursor })),
    select: (pages) => pages.flatMap(({ markets }) => markets),
    refetchInterval: SLOW_POLL_MS,
  });
}

export function useWatches() {
  return useQuery({
    queryKey: ["watches"],
    queryFn: () => allPages<WatchesReply>((cursor) => address("/watches", { cursor })),
    select: (pages) => pages.flatMap(({ watches }) => watches),
    refetchInterval: SLOW_POLL_MS,
  });
}
