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
  delayMs?: number;
}

/** Reads a robots.txt file as RFC 9309 defines it, and its `Crawl-delay` and `Sitemap` lines. */
export function parseRobots(bytes: Uint8Array, robotName: string): Robots {
  // Rules are compared byte by byte, so the file is not decoded.
  const octets = Buffer.from(bytes)
    .toString("latin1")
    .replace(/^\xEF(\xBB\xBF?)?/, "");
  const groups: Group[] = [];
  const sitemaps: string[] = [];
  let naming = false;
  for (const line of octets.split(/[\r\n]+/)) {
    const [, field = "", rest = ""] = /^[ \t]*([a-z-]+)[ \t]*:([^#]*)/i.exec(line) ?? [];
    // Escaped before it is trimmed, since byte A0 ends many letters and would pass for a space.
    const value = escapeOctets(rest.replace(/[\x80-\xFF]+/g, escapeOctets).trim());
    const key = field.toLowerCase();
    const group = groups.at(-1);
    if (key === "user-agent") {
      if (!naming) groups.push({ agents: [], rules: [] });
      groups.at(-1)?.agents.push(/^(\*|[a-z_-]*)/i.exec(value)?.[0].toLowerCase() ?? "");
      naming = true;
    } else if (key === "allow" || key === "disallow") {
      if (value) group?.rules.push({ allow: key === "allow", pattern: value });
      naming = false;
    } else if (key === "crawl-delay" && group) {
      group.delayMs = Math.max(group.delayMs ?? 0, Number.parseFloat(value) * 1000 || 0);
    } else if (key === "sitemap" && value) {
      sitemaps.push(value);
    }
  }
  const named = groups.filter(({ agents }) => agents.includes(robotName.toLowerCase()));
  const ours = named.length > 0 ? named : groups.filter(({ agents }) => agents.includes("*"));
  return {
    rules: ours
      .flatMap(({ rules }) => rules)
      .sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow)),
    delayMs: ours.reduce((longest, { delayMs = 0 }) => Math.max(longest, delayMs), 0),
    sitemaps,
  };
}

/** `path` is the path and query exactly as they would be sent. */
export function robotsAllow({ rules }: Robots, path: string): boolean {
  const plainPath = normaliseEscapes(path);
  // Robots differ on whether `%7E` matches `~`. In doubt we stay out: only a ban is read in both spellings.
  const applies = ({ allow, pattern }: Robots["rules"][number]) =>
    matchesPath(pattern, path) || (!allow && matchesPath(normaliseEscapes(pattern), plainPath));
  return rules.find(applies)?.allow ?? true;
}
