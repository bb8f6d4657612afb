import type { FeedLinkRow } from '@freshet/db';
import type { Document } from './document.ts';

type Description = Pick<FeedLinkRow, 'feedTitle' | 'siteUrl' | 'description' | 'language' | 'iconUrl'>;

/** What a link says of itself after this document, if that has changed. What the document lacks stays as it was. */
export function descriptionAfter(link: Description, document: Document): Description | undefined {
  const after: Description = {
    feedTitle: document.title || link.feedTitle,
    description: document.description || link.description,
    siteUrl: document.siteUrl || link.siteUrl,
    language: document.language || link.language,
    iconUrl: document.iconUrl || link.iconUrl,
  };
  return Object.entries(after).some(([field, value]) => link[field as keyof Description] !== value) ? after : undefined;
}
