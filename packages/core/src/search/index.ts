export { ENTRY_MARKS } from './fields.ts';
export type { Phrase } from './phrase.ts';
export { type SearchQuery, searchQuery } from './query.ts';
export { snippetOf } from './snippet.ts';
export { clearerForm } from './tokens.ts';
export { encodeVector, type SearchableItem, searchVector, vectorLiteral } from './vector.ts';
