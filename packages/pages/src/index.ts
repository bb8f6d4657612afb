export { type Article, type Articles, startArticles } from './articles.ts';
export { createOgpLookup, type OgpLookup } from './ogp-lookup.ts';
