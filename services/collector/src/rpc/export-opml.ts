import type { Caller } from '@freshet/access';
import type { ExportOpmlRequest } from '@freshet/proto';
import type { Context } from '../context.ts';
import { listRules } from '../links/channel-rules.ts';
import { loadOutlines } from '../links/export-outlines.ts';
import { writeOpml } from '../parse/write-opml.ts';

export async function exportOpml({ db }: Context, _request: ExportOpmlRequest, { accountId }: Caller) {
  return { opml: Buffer.from(writeOpml(await loadOutlines(db, accountId), await listRules(db, accountId))) };
}
