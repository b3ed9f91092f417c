import { comparisonRoutes } from "./comparison-routes.ts";
import { matrixRoutes } from "./matrix-routes.ts";
import { pickRoutes } from "./pick-routes.ts";
import { runRoutes } from "./run-routes.ts";
import { settingRoutes } from "./setting-routes.ts";

export const watchRoutes = [...settingRoutes, ...runRoutes, ...pickRoutes, ...matrixRoutes, ...comparisonRoutes];
