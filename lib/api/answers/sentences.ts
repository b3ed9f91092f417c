import type { Versus } from "../../markets/engine/index.ts";
import { rowOf } from "../../markets/engine/market.ts";
import type { Sentences } from "../../markets/engine/schemas/answers.ts";
import type { Said } from "../../markets/insights/history.ts";
import { clearest } from "../../markets/insights/quotes.ts";
import { openHistory } from "../../markets/service/history.ts";
import type { ServedMarket } from "../../markets/service/served.ts";
import type { ReadingPlatform } from "../../platform/platform.ts";

const QUOTES_ON_A_SIDE = 3;

function sentencesOn(said: readonly Said[], topic: number): Sentences {
  const [praise, complaints] = [1, -1].map((sign) =>
    clearest(
      said.filter((one) => one.topic === topic && one.sign === sign),
      QUOTES_ON_A_SIDE,
    ),
  );
  const texts = (side: Said[]) => side.map(({ text }) => text);
  const languages = (side: Said[]) => side.map(({ language = "und" }) => language);
  return {
    praise: texts(praise),
    complaints: texts(complaints),
    languages: { praise: languages(praise), complaints: languages(complaints) },
  };
}

/** Puts the review sentences beside each opinion. */
export async function withSentences(platform: ReadingPlatform, served: ServedMarket, answer: Versus): Promise<Versus> {
  const history = await openHistory(platform, served);
  const [item, rival] = await Promise.all(
    [answer.item, answer.rival].map(({ id }) => history.said([rowOf(served.market, id)])),
  );
  const features = answer.features.map((entry) => {
    const topic = history.topics.indexOf(entry.feature);
    if (topic < 0) return entry;
    return { ...entry, sentences: { item: sentencesOn(item, topic), rival: sentencesOn(rival, topic) } };
  });
  return { ...answer, features };
}
