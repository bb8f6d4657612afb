export { type Article, type Articles, createArticles, staleBefore } from './articles.ts';
export { textKeyOf, whyNotTheArticle, whyShared } from './not-the-article.ts';
export { createOgpLookup, type ItemToLookUp } from './ogp-lookup.ts';
