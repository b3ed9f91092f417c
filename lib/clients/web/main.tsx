import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./parts/queries.ts";
import { takeTokenFromAddress } from "./session.ts";
import { App } from "./shell/app.tsx";

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
