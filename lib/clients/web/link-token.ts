import { statusOf } from "../api-client/service-error.ts";
import { clientWith } from "./client.ts";
import { session, signIn } from "./session.ts";

/** The local link holds the token in its fragment, which no request carries. */
export async function takeTokenFromLink(): Promise<void> {
  const written = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!written) return;
  history.replaceState(null, "", location.pathname + location.search);
  // A token may hold + and &, which mean something else in a query.
  const token = new URLSearchParams(`token=${written.replace(/[+&]/g, encodeURIComponent)}`).get("token") as string;
  const { token: held = token } = session.get();
  // An old bookmark must not sign out someone whose token works.
  if (held === token || (await isAccepted(token))) signIn(token, { stay: true });
}

const isAccepted = (token: string): Promise<boolean> =>
  clientWith(() => token)
    .call("GET /v1/me", {})
    .then(
      () => true,
      (error) => statusOf(error) !== 401,
    );
