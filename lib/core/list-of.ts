/** The value of a key that takes one name or several. */
export const listOf = (names: string | readonly string[] | undefined): string[] => [names ?? []].flat();
