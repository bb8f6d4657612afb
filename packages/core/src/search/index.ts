export { ENTRY_MARKS } from './fields.ts';
export type { Phrase } from './phrase.ts';
export { searchQuery } from './query.ts';
export { snippetOf } from './snippet.ts';
export { clearerForm } from './tokens.ts';
export { encodeVector, searchVector, vectorLiteral } from './vector.ts';
