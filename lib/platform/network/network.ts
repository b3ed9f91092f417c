import type { Fetcher } from "./fetcher.ts";
import type { FetcherOptions } from "./guarded-fetcher.ts";

/** The web, as far as the address guard allows. */
export interface Network {
  /** A fetcher keeps its connections until it is closed. */
  open(options?: Pick<FetcherOptions, "onBehalfOf">): Fetcher;
}

export function guardedNetwork(allowHosts: readonly string[]): Network {
  return {
    open(options) {
      // Most functions and commands never fetch, so they do not load the HTTP client.
      const loading = import("./guarded-fetcher.ts").then((module) =>
        module.createGuardedFetcher({ ...options, allowHosts }),
      );
      loading.catch(() => {});
      return { fetch: async (request) => (await loading).fetch(request), close: async () => (await loading).close() };
    },
  };
}

export async function withFetcher<Result>(
  network: Network,
  use: (fetcher: Fetcher) => Promise<Result>,
): Promise<Result> {
  const fetcher = network.open();
  try {
    return await use(fetcher);
  } finally {
    await fetcher.close();
  }
}
