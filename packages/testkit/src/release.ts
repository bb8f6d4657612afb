import { exec } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** The command of a release, built once from the history of the repository at `root`. By default, of the latest. */
export async function releasedCommand(
  root: string,
  commit = readFileSync(join(root, '.ci/release'), 'utf8').trim(),
): Promise<string> {
  const cache = join(root, 'node_modules/.cache/releases');
  const dir = join(cache, commit);
  if (!existsSync(dir)) {
    mkdirSync(cache, { recursive: true });
    const draft = mkdtempSync(join(cache, 'draft-'));
    await promisify(exec)(`git -C "${root}" archive ${commit} | tar -x && npm run -s build`, { cwd: draft });
    renameSync(draft, dir);
  }
  return join(dir, 'dist/freshet.js');
}
