import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { takeTokenFromLink } from "./link-token.ts";
import { queryClient } from "./parts/queries.ts";
import { App } from "./shell/app.tsx";

takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
