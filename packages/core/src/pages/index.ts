export { type Article, type Articles, createArticles, staleBefore } from './articles.ts';
export { textKeyOf, whyNotTheArticle, whyShared } from './not-the-article.ts';
export { createOgpLookup, type OgpLookup } from './ogp-lookup.ts';
