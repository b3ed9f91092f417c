import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { InputError } from "../../core/errors.ts";

export type Resolver = (hostname: string) => Promise<string[]>;

export class AddressRefusedError extends InputError {
  override readonly name = "AddressRefusedError";
  override readonly code = "address-refused";

  constructor(hostname: string) {
    const host = isIP(hostname) === 6 ? `[${hostname}]` : hostname;
    super(
      `${host} is not a public address, so Compset does not connect to it. ` +
        `To allow it on your own machine, start the service with: compset serve --allow-host ${host}`,
    );
  }
}

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Mapped, translated and tunnelled forms have ranges of their own, and so are refused whatever they wrap. */
function isPublicAddress(address: string): boolean {
  if (!isIP(address) || address.includes("%")) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

const bareHost = (host: string): string => host.replace(/^\[|\]$|\.$/g, "");

function parseAllowedHost(entry: string): { host: string; port?: number } {
  const authority = isIP(entry) === 6 ? `[${entry}]` : entry;
  const url = /[/?#@*]/.test(authority) ? null : URL.parse(`http://${authority}`);
  if (!url) {
    throw new InputError(`Cannot allow "${entry}": give a host, or a host and port, such as localhost:8080.`);
  }
  return { host: bareHost(url.hostname), port: /:\d+$/.test(authority) ? Number(url.port || 80) : undefined };
}

export const namesHostOf = (allowHosts: readonly string[], url: URL): boolean =>
  allowHosts.some((entry) => parseAllowedHost(entry).host === bareHost(url.hostname));

/**
 * Gives the addresses of a host that may be connected to, or throws. The host comes from a parsed URL, which has
 * already rewritten every spelling of a literal address (decimal, octal, hexadecimal, short) in the usual one.
 */
export function createAddressGuard(
  allowHosts: readonly string[],
  resolve: Resolver,
): (hostname: string, port: number) => Promise<string[]> {
  const allowed = allowHosts.map(parseAllowedHost);
  return async (hostname, port) => {
    const name = bareHost(hostname);
    const isAllowed = (host: string) => allowed.some((entry) => entry.host === host && (entry.port ?? port) === port);
    const addresses = isIP(name) ? [name] : await resolve(hostname);
    const usable = addresses.filter((address) => isAllowed(name) || isAllowed(address) || isPublicAddress(address));
    if (usable.length === 0) throw new AddressRefusedError(name);
    // IPv4 first: a Lambda function has no IPv6 route unless its VPC gives it one.
    return usable.sort((a, b) => isIP(a) - isIP(b));
  };
}
