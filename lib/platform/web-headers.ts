/** The web app's files with a hash in their names. Any other path outside the API gets index.html. */
export const ASSETS_PATH = "/assets/";

/** `connectTo` holds the origins of presigned addresses, where they are not the page's own. */
export function contentSecurityPolicy(connectTo: readonly string[] = []): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    ["connect-src 'self'", ...connectTo].join(" "),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}
