#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { Command } from '@commander-js/extra-typings';
import { version } from '../../../package.json';
import { addCommand } from './commands/add.ts';
import { collectCommand } from './commands/collect.ts';
import { itemsCommand } from './commands/items.ts';
import { linksCommand, removeCommand, restoreCommand } from './commands/links.ts';
import { exportCommand, importCommand } from './commands/opml.ts';
import { readCommand } from './commands/read.ts';
import { migrateCommand, serveCommand } from './commands/serve.ts';
import { updateCommand } from './commands/update.ts';
import { watchCommand } from './commands/watch.ts';
import { reportFailure } from './failure.ts';
import { examples } from './help.ts';
import { surviveClosedPipes } from './terminal/output.ts';

/** Relative to dist/freshet.js, which this file becomes. */
const bundled = {
  migrationsDir: fileURLToPath(new URL('../migrations', import.meta.url)),
  readerDir: fileURLToPath(new URL('reader', import.meta.url)),
};

const groups = {
  'Run a server:': [serveCommand(bundled), migrateCommand(bundled)],
  'Manage feed links:': [
    addCommand,
    updateCommand,
    removeCommand,
    linksCommand,
    restoreCommand,
    collectCommand,
    importCommand,
    exportCommand,
  ],
  'Read:': [itemsCommand, watchCommand, readCommand],
};

const program = new Command('freshet')
  .description('A headless feed backend: RSS, Atom and JSON feeds in; items, articles and thumbnails out.')
  .version(version)
  .helpCommand(false)
  .addHelpText(
    'after',
    examples('serve --demo', 'add https://example.com/feed.xml --channel News', 'items', 'add --help'),
  )
  .exitOverride();

for (const [heading, commands] of Object.entries(groups)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading).exitOverride());
}

surviveClosedPipes();
await program.parseAsync().catch(reportFailure);
