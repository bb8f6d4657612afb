import { writeOpml } from '@freshet/content/feeds/write-opml.ts';
import type { Caller } from '@freshet/core/access';
import type { ExportOpmlRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { listRules } from '../links/channel-rules.ts';
import { loadOutlines } from '../links/export-outlines.ts';

export async function exportOpml({ db }: Context, _request: ExportOpmlRequest, { accountId }: Caller) {
  return { opml: Buffer.from(writeOpml(await loadOutlines(db, accountId), await listRules(db, accountId))) };
}
