import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { INSIGHTS_STYLE } from "../../markets/insights/views/style.ts";
import { takeTokenFromLink } from "./link-token.ts";
import { queryClient } from "./parts/queries.ts";
import { App } from "./shell/app.tsx";

// The content security policy forbids a style element, but not a sheet made by a script.
const sheet = new CSSStyleSheet();
sheet.replaceSync(INSIGHTS_STYLE);
document.adoptedStyleSheets.push(sheet);

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
