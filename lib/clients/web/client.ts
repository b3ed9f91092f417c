import { Client } from "../api-client/client.ts";
import { session, signOut } from "./session.ts";

// No header can hold other characters, so no real token does.
const currentToken = (): string => (session.get().token ?? "").replace(/[^\x20-\x7e]/g, "?");

export const client = new Client({
  endpoint: () => ({ url: location.origin, token: currentToken() }),
  onRefused(token) {
    if (token === currentToken()) signOut({ refused: true });
  },
  // The queries try again themselves, and show that they do.
  recover: async () => false,
  relocate: (url) => url,
  close: async () => {},
});
