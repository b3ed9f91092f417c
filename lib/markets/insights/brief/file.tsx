import { renderToStaticMarkup } from "react-dom/server";
import { INSIGHTS_STYLE } from "../views/style.ts";
import { BriefPage } from "./page.tsx";
import type { Brief } from "./schema.ts";

/** What the app's own style sheet gives the brief there. */
const FILE_STYLE = `
:root {
  --surface: #fff; --sunken: #f4f3ef; --line: #e3e1da; --edge: #c6c5be; --ink: #1a2221; --muted: #5c6664;
  --accent: #0b6b63; --accent-soft: #e2f2ef; --rival: #d9772b; --other: #7788b3;
  --bad: #a52a22; --bad-soft: #fdeae7; --warn: #86480c; --warn-soft: #fcefdc;
  font: 100%/1.5 Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Arial, sans-serif;
  color: var(--ink);
}
* { box-sizing: border-box; min-width: 0; margin: 0; }
ul, ol { padding: 0; list-style: none; }
small { display: block; color: var(--muted); font-weight: 400; }
@media screen and (min-width: 700px) { body { padding: 32px 16px; background: #f1f0ec; } }
`;

/** One file, which needs no script and can fetch nothing. */
export function briefHtml(brief: Brief): string {
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${brief.opinions.subject.name}: competitor brief`}</title>
        <style>{FILE_STYLE + INSIGHTS_STYLE}</style>
      </head>
      <body>
        <main>
          <BriefPage brief={brief} />
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToStaticMarkup(page)}\n`;
}
