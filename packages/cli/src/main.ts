#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { Command } from '@commander-js/extra-typings';
import { version } from '../../../package.json';
import { examples } from './arguments.ts';
import { accountsCommand, keysCommand, whoamiCommand } from './commands/accounts.ts';
import { channelsCommand } from './commands/channels.ts';
import { collectCommand } from './commands/collect.ts';
import { backupCommand, migrateCommand, rekeyCommand, restoreBackupCommand } from './commands/database.ts';
import { itemsCommand } from './commands/items.ts';
import { linksCommand, removeCommand, restoreCommand } from './commands/links.ts';
import { markCommand, markReadCommand } from './commands/mark.ts';
import { exportCommand, importCommand } from './commands/opml.ts';
import { readCommand } from './commands/read.ts';
import { serveCommand } from './commands/serve.ts';
import { addCommand, previewCommand, updateCommand } from './commands/subscribe.ts';
import { watchCommand } from './commands/watch.ts';
import { webhooksCommand } from './commands/webhooks.ts';
import { reportFailure } from './failure.ts';
import { surviveClosedPipes } from './terminal/output.ts';

/** Relative to dist/freshet.js, which this file becomes. */
const bundled = {
  migrationsDir: fileURLToPath(new URL('../migrations', import.meta.url)),
  readerDir: fileURLToPath(new URL('reader', import.meta.url)),
};

const groups = {
  'Run a server:': [
    serveCommand(bundled),
    migrateCommand(bundled),
    backupCommand(bundled),
    restoreBackupCommand(bundled),
    rekeyCommand(bundled),
  ],
  'Manage feed links:': [
    addCommand,
    previewCommand,
    updateCommand,
    removeCommand,
    linksCommand,
    channelsCommand,
    restoreCommand,
    collectCommand,
    importCommand,
    exportCommand,
  ],
  'Read:': [itemsCommand, watchCommand, readCommand, markCommand, markReadCommand, webhooksCommand],
  'Manage accounts:': [whoamiCommand, accountsCommand, keysCommand],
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
  for (const command of commands) {
    for (const subcommand of command.commands) subcommand.exitOverride();
    program.addCommand(command.helpGroup(heading).exitOverride());
  }
}

surviveClosedPipes();
await program.parseAsync().catch(reportFailure);
