import * as z from "zod";
import { type ListedTheme, listedThemeSchema } from "../../markets/insights/schemas.ts";
import { findSentences } from "../../markets/insights/sentences.ts";
import { type EditedTheme, themeNamed, withEdits } from "../../markets/insights/themes/edits.ts";
import { encodePhrase } from "../../markets/reviews/encoding/clauses.ts";
import { openSource } from "../../markets/service/history.ts";
import { saveThemeChange } from "../../markets/service/themes.ts";
import { singleCoreModel } from "../../platform/model/language-model.ts";
import { reply, text } from "../answers/schemas.ts";
import { route } from "../route.ts";
import { marketParams } from "../schemas.ts";
import { sentencesQuery, sentencesReply } from "./schemas.ts";

const likeQuery = sentencesQuery.omit({ theme: true }).extend({
  like: z.string().trim().min(1).max(200).describe("What the sentences should say, in any language"),
});

const changeBody = z.strictObject({
  name: z.string().trim().min(1).max(100).nullable().optional().describe("Null brings back the reviewer's words"),
  hidden: z.boolean().optional(),
  into: text.nullable().optional().describe("The id or name of the theme to merge it into. Null parts them again"),
});

const listed = ({ id, name, sign, topic, hidden = false, into }: EditedTheme): ListedTheme => ({
  id,
  name,
  polarity: sign > 0 ? "positive" : "negative",
  feature: topic,
  hidden,
  into,
});

/** Served by the markets function, since they write or run the language model. */
export const themeRoutes = [
  route({
    method: "GET",
    path: "/v1/markets/{market}/similar-sentences",
    operationId: "findSimilarSentences",
    tag: "Answers",
    summary: "Search the reviews by meaning",
    description: "It finds other wordings and languages, the nearest first, and then any sentence with the very words.",
    access: "read",
    params: marketParams,
    query: likeQuery,
    reply: sentencesReply,
    async handle({ params: { market }, query: { like, ...question } }, platform) {
      const [source, { meaning }] = await Promise.all([
        openSource(platform, market),
        encodePhrase(singleCoreModel, like),
      ]);
      return { market, version: source.version, ...(await findSentences(source, question, { like, meaning })) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/markets/{market}/themes",
    operationId: "listThemes",
    tag: "Answers",
    summary: "All themes of the market, the hidden and merged ones too",
    description: "Complaints come first, and the commonest first. `opinions` gives an item's figures for them.",
    access: "read",
    params: marketParams,
    reply: reply(z.object({ themes: z.array(listedThemeSchema) })),
    async handle({ params: { market } }, platform) {
      const { version, history, themeEdits } = await openSource(platform, market);
      return { market, version, themes: withEdits(history.themes, themeEdits).all.map(listed) };
    },
  }),
  route({
    method: "PATCH",
    path: "/v1/markets/{market}/themes",
    operationId: "changeTheme",
    tag: "Answers",
    summary: "Rename, merge or hide a theme",
    description: "It holds at once, and after new uploads too. What the body leaves out stays as it is.",
    access: "admin",
    params: marketParams,
    query: z.object({ theme: text.describe("Its id or its name") }),
    body: changeBody,
    reply: listedThemeSchema,
    async handle({ params: { market }, query, body }, platform) {
      const { history, themeEdits } = await openSource(platform, market);
      const before = withEdits(history.themes, themeEdits);
      const at = themeNamed(before, query.theme);
      const edits = await saveThemeChange(platform, market, history.themes, before.all[at].id, body);
      return listed(withEdits(history.themes, edits).all[at]);
    },
  }),
];
