export { type SearchQuery, searchQuery } from './query.ts';
export { type SearchableItem, searchVector } from './vector.ts';
