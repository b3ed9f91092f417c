import Papa from "papaparse";
import { afterAll, beforeAll, expect, it } from "vitest";
import { opinionsReply } from "../../../lib/api/insights/schemas.ts";
import { addTopic } from "../../../lib/clients/api-client/add-topic.ts";
import { followUpload } from "../../../lib/clients/api-client/follow-upload.ts";
import { themesOn } from "../../../lib/markets/insights/themes/wording.ts";
import { innFiles } from "../../markets/insights/story.ts";
import { startTestService, type TestService } from "../../support/service.ts";

const said = (count, text, stars = 2) =>
  Array.from({ length: count }, (_, at) => ({ id: `${text} ${at}`, inn: "a", date: "2025-03-01", stars, text }));
const REVIEWS = [
  ...said(9, "The room was spotless.", 5),
  ...said(6, "The wifi was very slow."),
  ...said(5, "The staff were rude."),
  ...said(4, "The carpet was dirty."),
];

let service: TestService;
beforeAll(async () => {
  service = await startTestService();
  await service.upload(innFiles(REVIEWS));
}, 120_000);
afterAll(() => service.close());

const ask = (route, query = {}) => service.client.get(`/v1/markets/inns/${route}`, { item: "a", ...query });
const change = (theme, body) => service.client.request("PATCH", "/v1/markets/inns/themes", { query: { theme }, body });
const complaints = async () => themesOn("negative", opinionsReply.parse(await ask("opinions")));
const counts = async () => (await complaints()).map(({ name, reviews }) => `${name} ${reviews}`);

it("searches by meaning, in another language than the reviews'", async () => {
  const { sentences } = await ask("similar-sentences", { like: "internet muy lento" });
  expect(sentences.map(({ text }) => text)).toEqual(Array(6).fill("The wifi was very slow."));
  await expect(ask("similar-sentences", { like: " " })).rejects.toThrow(/like/);
});

it("makes a theme that is under no topic into one", async () => {
  const [wifi] = (await ask("opinions")).otherThemes;
  expect(wifi).toMatchObject({ name: "The wifi was very slow", polarity: "negative", reviews: 6, share: 0.25 });
  expect(await addTopic(service.client, "inns", wifi, { name: "Wifi" })).toBe("wifi");
  const { topics, otherThemes } = await ask("opinions");
  expect(topics.find(({ feature }) => feature === "wifi")).toMatchObject({ negative: 6, themes: [{ id: wifi.id }] });
  expect(otherThemes).toEqual([]);
});

it("keeps themes when reviews are added, and the user's changes through a new upload too", async () => {
  const { client } = service;
  const more = [...said(20, "Very rude staff."), ...said(3, "A very dirty carpet.")];
  const body = Papa.unparse(more);
  const added = await client.post("/v1/markets/inns/reviews", { files: [{ name: "more.csv", size: body.length }] });
  await client.transfer(added.files[0].url, (url) => fetch(url, { method: "PUT", body }));
  await followUpload(client, "inns", added.id);
  expect(await counts()).toEqual(["The staff were rude 25", "The carpet was dirty 7", "The wifi was very slow 6"]);

  await change("the staff were rude", { name: "Manners" });
  await change("The carpet was dirty", { hidden: true });
  await expect(change("Manner", {})).rejects.toThrow(/no theme "Manner".*Manners/);
  await service.upload(innFiles([...more, ...said(6, "The wifi was very slow.")]));
  expect(await counts()).toEqual(["Manners 20", "The wifi was very slow 6"]);
  expect((await ask("sentences", { theme: "Manners" })).total).toBe(20);
});
