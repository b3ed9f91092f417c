import { capital } from "../../../core/wording.ts";
import type { Legend, Sentence } from "../../../markets/insights/schemas.ts";
import { sourceText } from "../../../markets/insights/wording.ts";

const KINDS = { positive: "praise", negative: "complaint", neutral: "mention" };

interface QuoteProps {
  sentence: Sentence;
  legend: Legend;
  withItem?: boolean;
  withFeature?: boolean;
}

export function Quote({ sentence, legend, withItem, withFeature }: QuoteProps) {
  const { text, polarity, language, item, feature } = sentence;
  const facts = [
    sourceText(sentence, legend.scale),
    withItem && item.name,
    withFeature && feature && capital(legend.labels[feature]),
  ];
  return (
    <blockquote className={KINDS[polarity]}>
      <span className="unseen">{KINDS[polarity]}: </span>
      <span lang={language} dir="auto">
        {text}
      </span>
      <small>{facts.filter(Boolean).join(" · ")}</small>
    </blockquote>
  );
}
