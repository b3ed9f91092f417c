import type { Versus } from "../../markets/engine/index.ts";
import type { Sentences } from "../../markets/engine/schemas/answers.ts";
import { evidenceShard, readEvidence } from "../../markets/indexing/evidence.ts";
import { readVersionFile, type ServedMarket } from "../../markets/service/served.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";

async function sentencesOf(platform: ReadingPlatform, { name, manifest }: ServedMarket, id: string) {
  const shard = evidenceShard(id, manifest.evidenceShards);
  const evidence = readEvidence(await readVersionFile(platform, name, manifest.version, `evidence/${shard}`), id);
  return (feature: string): Sentences => {
    const { praise = [], complaints = [] } = evidence.find((entry) => entry.feature === feature) ?? {};
    return { praise, complaints };
  };
}

/** Puts the review sentences beside each opinion. */
export async function withSentences(platform: ReadingPlatform, served: ServedMarket, answer: Versus): Promise<Versus> {
  if (served.manifest.evidenceShards === 0) return answer;
  const [item, rival] = await Promise.all(
    [answer.item, answer.rival].map(({ id }) => sentencesOf(platform, served, id)),
  );
  const features = answer.features.map((entry) =>
    served.market.definition.features[entry.feature].type === "opinion"
      ? { ...entry, sentences: { item: item(entry.feature), rival: rival(entry.feature) } }
      : entry,
  );
  return { ...answer, features };
}
