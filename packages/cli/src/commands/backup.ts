import { Command } from '@commander-js/extra-typings';
import { examples } from '../help.ts';
import type { Bundled } from '../serve/serve.ts';

export const backupCommand = ({ migrationsDir }: Bundled) =>
  new Command('backup')
    .summary('write the whole database to a file')
    .description(
      'Write the database that DATABASE_URL or FRESHET_DATA_DIR names to one portable file. Freshet may keep ' +
        'running on a PostgreSQL server, but must be stopped on the embedded database.',
    )
    .argument('<file>', 'where to write; a file that is there is replaced once the new one is whole')
    .addHelpText('after', examples('backup freshet.backup'))
    .action(async (file) => {
      const { backUp } = await import('../serve/backup.ts');
      await backUp(migrationsDir, file);
    });

export const restoreBackupCommand = ({ migrationsDir }: Bundled) =>
  new Command('restore-backup')
    .summary('fill an empty database from a backup')
    .description(
      'Fill the empty database that DATABASE_URL or FRESHET_DATA_DIR names from a backup of either kind of ' +
        'database, all or nothing. Stop Freshet first.',
    )
    .argument('<file>', 'a file that "freshet backup" wrote')
    .addHelpText('after', examples('restore-backup freshet.backup'))
    .action(async (file) => {
      const { restore } = await import('../serve/backup.ts');
      await restore(migrationsDir, file);
    });
