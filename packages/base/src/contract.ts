import { MB } from './bytes.ts';
import { MINUTE } from './clock.ts';

// What the protos state only in comments. The server holds calls to it, and our own clients keep within it.

export const MAX_PAGE_SIZE = 200;
export const MAX_UPDATED_ITEMS = 1000;
export const MAX_PREFETCHED_ITEMS = 50;

/** Of a channel, a label, a key or a share. */
export const MAX_NAME_LENGTH = 200;
export const MAX_TITLE_LENGTH = 1000;
export const MAX_QUERY_LENGTH = 500;
export const MAX_NOTE_LENGTH = 10_000;

export const MAX_OPML_SIZE = 10 * MB;
export const MAX_ITEMS_FILE_SIZE = 256 * MB;
/** How long a client allows for importing such a file. */
export const ITEMS_IMPORT_TIMEOUT = 15 * MINUTE;

/** That of an account's own link, which holds the pages that it saved and the items that it imported. */
export const OWN_LINK_URL = 'freshet://saved/';
