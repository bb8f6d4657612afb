export { type Article, type Articles, createArticles, pageUrlOf, staleBefore } from './articles.ts';
export { textKeyOf, whyNotTheArticle } from './not-the-article.ts';
export { createOgpLookup, type OgpLookup } from './ogp-lookup.ts';
