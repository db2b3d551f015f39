/** The flags of an annotation that a viewer does not show. */
export const HIDDEN_OR_PRINT_ONLY = 2 | 32
