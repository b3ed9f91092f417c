import { Client } from "../api-client/client.ts";
import { session, signOut } from "./session.ts";

// No header can hold other characters, so no real token does.
const asHeader = (token = ""): string => token.replace(/[^\x20-\x7e]/g, "?");

export const clientWith = (token: () => string | undefined): Client =>
  new Client({
    endpoint: () => ({ url: location.origin, token: asHeader(token()) }),
    onRefused(refused) {
      if (refused === asHeader(session.get().token)) signOut({ refused: true });
    },
    // The queries try again themselves, and show that they do.
    recover: async () => false,
    relocate: (url) => url,
    close: async () => {},
  });

export const client = clientWith(() => session.get().token);
