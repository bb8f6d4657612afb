import { Argument, Command } from '@commander-js/extra-typings';
import { examples } from '../arguments.ts';
import type { Bundled } from '../serve/serve.ts';

// The services are imported only when needed, so that the other commands start quickly.

export const serveCommand = (bundled: Bundled) =>
  new Command('serve')
    .summary('run the services')
    .description(
      'Run the feeds service and the collector, on the PostgreSQL server that DATABASE_URL names, or else on an ' +
        'embedded database in FRESHET_DATA_DIR. Settings are environment variables.',
    )
    .addArgument(new Argument('[service]', 'run only this one').choices(['feeds', 'collector'] as const))
    .option('--demo', 'also run a sample publisher and subscribe to it, in throwaway storage')
    .addHelpText('after', examples('serve', 'serve --demo', 'serve collector'))
    .action(async (service, { demo = false }) => {
      const { serve } = await import('../serve/serve.ts');
      await serve({ ...bundled, service, demo });
    });
