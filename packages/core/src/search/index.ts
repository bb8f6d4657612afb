export { type SearchQuery, searchQuery } from './query.ts';
export { clearerForm } from './tokens.ts';
export { type SearchableItem, searchVector } from './vector.ts';
