import {
  keepPreviousData,
  QueryClient,
  type UseQueryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { Call, Operation, PagedOperation, ReplyOf } from "../../api-client/operations.ts";
import { statusOf } from "../../api-client/service-error.ts";
import { client } from "../client.ts";
import { session } from "../session.ts";
import { inPlainWords } from "./plain-errors.ts";
import { toast } from "./toast.tsx";

export const POLL_MS = 700;
/** For what changes by itself, as a schedule starts a run. */
export const SLOW_POLL_MS = 15_000;

function mayPass(error: Error): boolean {
  const status = statusOf(error) ?? 400;
  return status === 0 || status === 429 || status > 500;
}

// The service may be on this machine, so being offline is no reason to hold a request back.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: 10_000, networkMode: "always", retry: (tries, error) => tries < 2 && mayPass(error) },
    mutations: { networkMode: "always" },
  },
});

session.subscribe(() => queryClient.clear());

export type GetOptions<Reply> = Omit<UseQueryOptions<Reply>, "queryKey" | "queryFn"> & {
  /** The answer is fetched anew when this changes. */
  stamp?: unknown;
};

/** Keeps the last answer in view while the next is fetched. */
export const STEADY = { placeholderData: keepPreviousData };

export function useGet<Key extends Operation>(
  key: Key,
  call: Call<Key>,
  { stamp, ...options }: GetOptions<ReplyOf<Key>> = {},
) {
  return useQuery<ReplyOf<Key>>({
    queryKey: [key, call, stamp],
    queryFn: ({ signal }) => client.call(key, call, signal),
    ...options,
  });
}

export function usePages<Key extends PagedOperation>(key: Key, call: Call<Key>, stamp?: unknown) {
  return useInfiniteQuery({
    queryKey: ["pages", key, call, stamp],
    queryFn: ({ pageParam, signal }) => client.page(key, call, pageParam, signal),
    initialPageParam: "",
    getNextPageParam: (page) => (page as { next?: string }).next,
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
    onError: (error) => showsOwnError || toast({ text: inPlainWords(error) ?? error.message, isError: true }),
  });
}

export const isOver = ({ state }: { state: string }): boolean => state === "done" || state === "failed";

export function useJob(job: string) {
  return useGet(
    "GET /v1/jobs/{job}",
    { job },
    {
      refetchInterval: ({ state }) => (state.data && !isOver(state.data) ? POLL_MS : false),
    },
  );
}

export function useMarkets() {
  return useQuery({
    queryKey: ["markets"],
    queryFn: () => client.pages("GET /v1/markets", {}),
    select: (pages) => pages.flatMap(({ markets }) => markets),
    refetchInterval: SLOW_POLL_MS,
  });
}

export function useWatches() {
  return useQuery({
    queryKey: ["watches"],
    queryFn: () => client.pages("GET /v1/watches", {}),
    select: (pages) => pages.flatMap(({ watches }) => watches),
    refetchInterval: SLOW_POLL_MS,
  });
}
