import { label } from "../../../core/wording.ts";
import type { StarScale } from "../../../markets/insights/history.ts";
import type { Sentence } from "../../../markets/insights/schemas.ts";
import { sourceText } from "../../../markets/insights/wording.ts";

const KINDS = { positive: "praise", negative: "complaint", neutral: "mention" };

interface QuoteProps {
  sentence: Sentence;
  scale?: StarScale;
  withItem?: boolean;
  withFeature?: boolean;
}

export function Quote({ sentence, scale, withItem, withFeature }: QuoteProps) {
  const { text, polarity, language, item, feature, sure } = sentence;
  const facts = [
    sourceText(sentence, scale),
    withItem && item.name,
    withFeature && label(feature),
    !sure && "Not sure",
  ];
  return (
    <blockquote className={sure ? KINDS[polarity] : KINDS.neutral}>
      <span className="unseen">{KINDS[polarity]}: </span>
      <span lang={language} dir="auto">
        {text}
      </span>
      <small>{facts.filter(Boolean).join(" · ")}</small>
    </blockquote>
  );
}
