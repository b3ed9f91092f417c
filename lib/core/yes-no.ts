const YES = "1 1.0 1,0 t true y yes x on ✓ ✔ ✅ ☑ ja oui si sí sim wahr waar vrai verdadero verdadeiro";
const NO = "0 0.0 0,0 f false n no off ✗ ✘ ❌ ☐ nein nee non não nao falsch onwaar faux falso";

const ANSWERS = new Map<string, boolean>([
  ...YES.split(" ").map((word) => [word, true] as const),
  ...NO.split(" ").map((word) => [word, false] as const),
]);

/** Yes or no as people write them. Undefined for any other text, an empty one included. */
export const readBoolean = (text: string): boolean | undefined =>
  ANSWERS.get(text) ?? ANSWERS.get(text.trim().normalize().toLowerCase().replace("\ufe0f", ""));
