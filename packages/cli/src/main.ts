#!/usr/bin/env node
import { Command } from '@commander-js/extra-typings';
import { version } from '../../../package.json';
import { examples } from './arguments.ts';
import { accountsCommand, defaultsCommand, keysCommand, usageCommand, whoamiCommand } from './commands/accounts.ts';
import { channelsCommand } from './commands/channels.ts';
import {
  itemsCommand,
  labelsCommand,
  markCommand,
  markReadCommand,
  saveCommand,
  watchCommand,
} from './commands/items.ts';
import { collectCommand, linksCommand, removeCommand, restoreCommand } from './commands/links.ts';
import { exportAccountCommand, exportCommand, importCommand } from './commands/moving.ts';
import { mcpCommand, readCommand } from './commands/read.ts';
import { backupCommand, migrateCommand, rekeyCommand, restoreBackupCommand, serveCommand } from './commands/server.ts';
import { sharesCommand } from './commands/shares.ts';
import { addCommand, previewCommand, updateCommand } from './commands/subscribe.ts';
import { webhooksCommand } from './commands/webhooks.ts';
import { reportFailure } from './exit.ts';
import { surviveClosedPipes } from './terminal/output.ts';

const groups = {
  'Run a server:': [serveCommand, migrateCommand, backupCommand, restoreBackupCommand, rekeyCommand],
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
    exportAccountCommand,
  ],
  'Read:': [
    itemsCommand,
    watchCommand,
    readCommand,
    markCommand,
    markReadCommand,
    labelsCommand,
    saveCommand,
    webhooksCommand,
    sharesCommand,
    mcpCommand,
  ],
  'Manage accounts:': [whoamiCommand, usageCommand, defaultsCommand, accountsCommand, keysCommand],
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
