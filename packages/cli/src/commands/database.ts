import { Command } from '@commander-js/extra-typings';
import { examples } from '../arguments.ts';
import type { Bundled } from '../serve/serve.ts';

export const migrateCommand = ({ migrationsDir }: Bundled) =>
  new Command('migrate')
    .summary('bring the database up to date')
    .description('Bring the database up to date and exit. "freshet serve" does the same when it starts.')
    .addHelpText('after', examples('migrate'))
    .action(async () => {
      const { migrate } = await import('../serve/database.ts');
      await migrate(migrationsDir);
    });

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
      const { backUp } = await import('../serve/database.ts');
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
      const { restore } = await import('../serve/database.ts');
      await restore(migrationsDir, file);
    });

export const rekeyCommand = ({ migrationsDir }: Bundled) =>
  new Command('rekey')
    .summary('replace a leaked admin token')
    .description(
      'Encrypt the stored secrets under a new key, which only FRESHET_ADMIN_TOKEN opens. Give the leaked token as ' +
        'FRESHET_PREVIOUS_ADMIN_TOKEN, to this command alone. Stop Freshet first.',
    )
    .addHelpText('after', examples('rekey'))
    .action(async () => {
      const { rekey } = await import('../serve/database.ts');
      await rekey(migrationsDir);
    });
