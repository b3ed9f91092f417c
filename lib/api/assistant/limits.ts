/** @limit The data in one reply to an assistant, in characters. Longer lists are cut, and say by how much. */
export const MAX_TOOL_REPLY_CHARACTERS = 16_000;
