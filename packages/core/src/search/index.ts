export { type SearchQuery, searchQuery } from './query.ts';
export { clearerForm } from './tokens.ts';
export { encodeVector, type SearchableItem, searchVector, vectorLiteral } from './vector.ts';
