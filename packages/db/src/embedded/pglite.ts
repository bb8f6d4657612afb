import { existsSync, fsyncSync } from 'node:fs';
import { join } from 'node:path';
import { type Extension, PGlite } from '@electric-sql/pglite';

const SETTINGS = {
  // WebAssembly never gives memory back, and the system caches the files anyway.
  shared_buffers: '32MB',
  maintenance_work_mem: '16MB',
  // What a checkpoint may keep of the log for reuse.
  min_wal_size: '32MB',
  max_wal_size: '64MB',
  // Nothing replicates this database, so a table that is filled as it is made need not be logged.
  wal_level: 'minimal',
  max_wal_senders: '0',
  // PGlite's fdatasync does nothing.
  wal_sync_method: 'fsync',
};

interface NodeFileSystem {
  stream_ops: { fsync?(stream: { nfd: number; node: { isFolder: boolean } }): number };
  tryFSOperation(operation: () => void): void;
}

/** Windows cannot sync a folder. */
export const SYNCS_FOLDERS = process.platform !== 'win32';

/** Emscripten passes fsync to a file system that has it, and the one that PGlite mounts has not. */
const realFsync: Extension = {
  name: 'fsync',
  async setup(_engine, options) {
    const addFsync = ({ NODEFS }: { NODEFS: NodeFileSystem }) => {
      NODEFS.stream_ops.fsync = ({ nfd, node }) => {
        if (SYNCS_FOLDERS || !node.isFolder) NODEFS.tryFSOperation(() => fsyncSync(nfd));
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, addFsync] } };
  },
};

/** Starts PostgreSQL on `clusterDir`. `onLog` gets the severity and text of each error in its log. */
export async function startPglite(
  clusterDir: string,
  { syncs, onLog }: { syncs: boolean; onLog(severity: string, text: string): void },
): Promise<PGlite> {
  // PGlite would quietly begin a new database, as when a volume has gone away.
  if (!existsSync(join(clusterDir, 'PG_VERSION'))) throw new Error('PG_VERSION is missing');
  const settings = Object.entries({ ...SETTINGS, fsync: syncs ? 'on' : 'off' });
  return PGlite.create(clusterDir, {
    extensions: { realFsync },
    startParams: [...PGlite.defaultStartParams, ...settings.flatMap(([name, value]) => ['-c', `${name}=${value}`])],
    onStderr(line) {
      // Anchored, since the log also quotes statements and rows, which may hold anything.
      const [, severity, text] = /^\d[^[]*\[\d+\] (ERROR|FATAL|PANIC): +(.+)/.exec(line) ?? [];
      if (severity && text) onLog(severity, text);
      return false;
    },
  });
}
