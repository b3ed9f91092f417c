import { type FetchResponse, ROBOT_NAME } from "../../platform/network/fetcher.ts";
import { escapeOctets, matchesPath, normaliseEscapes } from "./path-pattern.ts";

/** What a robots.txt file asks of one robot. Plain data, so that a checkpoint can hold it. */
export interface Robots {
  /** In order of precedence. */
  rules: { allow: boolean; pattern: string }[];
  delayMs: number;
  sitemaps: string[];
}

interface Group {
  agents: string[];
  rules: Robots["rules"];
}

/** Reads a robots.txt file as RFC 9309 defines it, and its `Crawl-delay` and `Sitemap` lines. */
export function parseRobots(bytes: Uint8Array, robotName: string): Robots {
  // Rules are compared byte by byte, so the file is not decoded.
  const octets = Buffer.from(bytes)
    .toString("latin1")
    .replace(/^\xEF(\xBB\xBF?)?/, "");
  const ourName = robotName.toLowerCase();
  const groups: Group[] = [];
  const sitemaps: string[] = [];
  let naming = false;
  // The RFC lets no other line end a group's names. A delay, though, is meant only for the names right above it.
  const delays = new Map<string, number>();
  let delayed = { agents: [] as string[], isOpen: false };
  for (const line of octets.split(/[\r\n]+/)) {
    const [, field = "", rest = ""] = /^[ \t]*([a-z-]+)[ \t]*:([^#]*)/i.exec(line) ?? [];
    // Escaped before it is trimmed, since byte A0 ends many letters and would pass for a space.
    const value = escapeOctets(rest.replace(/[\x80-\xFF]+/g, escapeOctets).trim());
    const key = field.toLowerCase();
    const group = groups.at(-1);
    if (key === "user-agent") {
      if (!naming) groups.push({ agents: [], rules: [] });
      if (!naming || !delayed.isOpen) delayed = { agents: [], isOpen: true };
      const agent = /^(\*|[a-z_-]*)/i.exec(value)?.[0].toLowerCase() ?? "";
      groups.at(-1)?.agents.push(agent);
      if (agent === "*" || agent === ourName) delayed.agents = [...new Set(delayed.agents).add(agent)];
      naming = true;
    } else if (key === "allow" || key === "disallow") {
      if (value) group?.rules.push({ allow: key === "allow", pattern: value });
      naming = false;
    } else if (key === "crawl-delay") {
      const delayMs = Number.parseFloat(value) * 1000 || 0;
      for (const agent of delayed.agents) delays.set(agent, Math.max(delays.get(agent) ?? 0, delayMs));
      delayed.isOpen = false;
    } else if (key === "sitemap" && value) {
      sitemaps.push(value);
    }
  }
  const named = groups.filter(({ agents }) => agents.includes(ourName));
  const ours = named.length > 0 ? named : groups.filter(({ agents }) => agents.includes("*"));
  return {
    rules: ours
      .flatMap(({ rules }) => rules)
      .sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow)),
    delayMs: delays.get(named.length > 0 ? ourName : "*") ?? 0,
    sitemaps,
  };
}

/** The rules in an answer that is no outage. RFC 9309: where there is no file, everything is allowed. */
export function robotsIn({ status, body, truncated }: FetchResponse): Robots {
  // A rule cut short would say something else.
  const wholeLines = truncated ? body.subarray(0, body.lastIndexOf(0x0a) + 1) : body;
  return parseRobots(status < 300 ? wholeLines : new Uint8Array(), ROBOT_NAME);
}

/** `path` is the path and query exactly as they would be sent. */
export function robotsAllow({ rules }: Robots, path: string): boolean {
  const plainPath = normaliseEscapes(path);
  // Robots differ on whether `%7E` matches `~`. In doubt we stay out: only a ban is read in both spellings.
  const applies = ({ allow, pattern }: Robots["rules"][number]) =>
    matchesPath(pattern, path) || (!allow && matchesPath(normaliseEscapes(pattern), plainPath));
  return rules.find(applies)?.allow ?? true;
}
