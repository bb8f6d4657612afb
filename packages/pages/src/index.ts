export { type Article, type Articles, pageUrlOf, staleBefore, startArticles } from './articles.ts';
export { textKeyOf, whyNotTheArticle } from './not-the-article.ts';
export { createOgpLookup, type OgpLookup } from './ogp-lookup.ts';
