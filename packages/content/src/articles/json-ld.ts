import type { Head } from '../html/head.ts';
import { type JsonObject, listOf, objectsIn, textOf } from '../json.ts';

/** Something that a page describes in schema.org's words. */
export type Thing = JsonObject;

export const typeOf = (thing: Thing): string => listOf(thing['@type']).map(textOf).join();

/** The types of things that are one text. A forum's opening post is among them. */
export const ARTICLE_TYPE = /Article|Posting|Report|Recipe|Review/;
export const isArticle = (thing: Thing): boolean => ARTICLE_TYPE.test(typeOf(thing));

/** The page and its main subjects, as its JSON-LD describes them. A block that is no JSON describes nothing. */
export function readThings({ jsonLd }: Head): Thing[] {
  const blocks = jsonLd.flatMap((json) => {
    try {
      // Raw line breaks inside strings are the commonest fault in published JSON-LD.
      return objectsIn(JSON.parse(json.replace(/[\t\n\r]/g, ' ')));
    } catch {
      return [];
    }
  });
  return blocks.flatMap((block) => objectsIn(block, block['@graph'])).flatMap((it) => objectsIn(it, it.mainEntity));
}
