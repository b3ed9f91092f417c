const ADDRESS = /[^\s<>()"]{1,64}@[^\s<>()",;]+/g;

/**
 * A reply without the addresses that alerts are mailed to. Wherever a target or a delivery shows, its label begins
 * with its type, and a mail server's reason may quote the address too. Addresses on rivals' pages stay.
 */
export function withoutRecipients(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutRecipients);
  if (typeof value !== "object" || value === null) return value;
  const isMailed = "label" in value && String(value.label).startsWith("email ");
  const shown = (inner: unknown) =>
    isMailed && typeof inner === "string" ? inner.replace(ADDRESS, "(address hidden)") : withoutRecipients(inner);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shown(inner)]));
}
