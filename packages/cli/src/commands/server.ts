import { Argument, Command } from '@commander-js/extra-typings';
import { examples } from '../arguments.ts';

// The services are imported only when needed, so that the other commands start quickly.
const loadServe = () => import('../serve/serve.ts');
const loadDatabaseTasks = () => import('../serve/database.ts');

export const serveCommand = new Command('serve')
  .summary('run the services')
  .description(
    'Run the feeds service and the collector, on the PostgreSQL server that DATABASE_URL names, or else on an ' +
      'embedded database in FRESHET_DATA_DIR. Settings are environment variables.',
  )
  .addArgument(new Argument('[service]', 'run only this one').choices(['feeds', 'collector'] as const))
  .option('--demo', 'also run a sample publisher and subscribe to it, in throwaway storage')
  .addHelpText('after', examples('serve', 'serve --demo', 'serve collector'))
  .action(async (service, { demo = false }) => (await loadServe()).serve(service, demo));

export const migrateCommand = new Command('migrate')
  .summary('bring the database up to date')
  .description('Bring the database up to date and exit. "freshet serve" does the same when it starts.')
  .addHelpText('after', examples('migrate'))
  .action(async () => (await loadDatabaseTasks()).migrate());

export const backupCommand = new Command('backup')
  .summary('write the whole database to a file')
  .description(
    'Write the database that DATABASE_URL or FRESHET_DATA_DIR names to one portable file. Freshet may keep ' +
      'running on a PostgreSQL server, but must be stopped on the embedded database.',
  )
  .argument('<file>', 'where to write; a file that is there is replaced once the new one is whole')
  .addHelpText('after', examples('backup freshet.backup'))
  .action(async (file) => (await loadDatabaseTasks()).backUp(file));

export const restoreBackupCommand = new Command('restore-backup')
  .summary('fill an empty database from a backup')
  .description(
    'Fill the empty database that DATABASE_URL or FRESHET_DATA_DIR names from a backup of either kind of ' +
      'database, all or nothing. Stop Freshet first.',
  )
  .argument('<file>', 'a file that "freshet backup" wrote')
  .addHelpText('after', examples('restore-backup freshet.backup'))
  .action(async (file) => (await loadDatabaseTasks()).restore(file));

export const rekeyCommand = new Command('rekey')
  .summary('replace a leaked admin token')
  .description(
    'Encrypt the stored secrets under a new key, which only FRESHET_ADMIN_TOKEN opens. Give the leaked token as ' +
      'FRESHET_PREVIOUS_ADMIN_TOKEN, to this command alone. Stop Freshet first.',
  )
  .addHelpText('after', examples('rekey'))
  .action(async () => (await loadDatabaseTasks()).rekey());
