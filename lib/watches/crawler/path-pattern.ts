/** Spells a path as it travels in a request. Each character of `octets` stands for one byte. */
export function escapeOctets(octets: string): string {
  return octets.replace(/%[0-9a-f]{2}|[^!-~]|["<>]/gi, (found) =>
    (found.length === 3 ? found : `%${found.charCodeAt(0).toString(16).padStart(2, "0")}`).toUpperCase(),
  );
}

/** `%7E` and `~` are the same path; `%2F` and `/` are not. */
export function normaliseEscapes(path: string): string {
  return path.replace(/%[0-9a-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** Matches from the start of the path: `*` is any text, and a final `$` is the end. It never backtracks. */
export function matchesPath(pattern: string, path: string): boolean {
  const anchored = pattern.endsWith("$");
  const [first, ...parts] = (anchored ? pattern.slice(0, -1) : pattern).split("*");
  if (!path.startsWith(first)) return false;
  const last = anchored ? parts.pop() : "";
  if (last === undefined) return path === first;
  let position = first.length;
  for (const part of parts) {
    const found = path.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return path.length - last.length >= position && path.endsWith(last);
}
