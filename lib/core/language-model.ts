/** The length of the vectors that the reader gives each token. */
export const TOKEN_DIMENSIONS = 128;
/** The length of the pretrained model's embedding of a text. */
export const EMBEDDING_DIMENSIONS = 384;

/** What the reader makes of a passage. Each array has a row for each token, the opening and closing marks included. */
export interface EncodedTokens {
  /** Where each token ends in the passage. */
  ends: number[];
  /** Four chances: that the token is plain text, or part of praise, of a complaint or of a mere mention. */
  polarity: Float32Array;
  /** A vector that lies near those of the topics that the token is about. */
  topic: Float32Array;
  /** A vector whose sum over a clause approximates the pretrained model's embedding of that clause. */
  meaning: Float32Array;
}

/** The multilingual encoder, as code that does no I/O sees it. Each result depends on its own text alone. */
export interface LanguageModel {
  /** Runs the fine-tuned reader. Tokens past its limit of 128 are left out, so `ends` may stop short of the passage. */
  encode(passage: string): Promise<EncodedTokens>;
  /** The pretrained model's embedding of each text's first 128 tokens, as unit vectors. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}
