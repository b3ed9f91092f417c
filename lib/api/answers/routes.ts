export { answerRoutes } from "./reading-routes.ts";
export { answerWritingRoutes } from "./writing-routes.ts";
