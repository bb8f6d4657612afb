import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { formatDuration, SECOND, systemClock } from '@freshet/base/clock';
import { createLogger } from '@freshet/base/log';
import { readSettings, type Settings } from '@freshet/base/settings';
import { demoSettings, startDemo } from '../demo/demo.ts';
import { EXIT_FAILED, EXIT_USAGE, Failure } from '../failure.ts';
import { startStack } from '../stack.ts';
import { stopSignal } from '../stop-signal.ts';
import { note } from '../terminal/output.ts';
import { failToStart } from './start-failure.ts';
import { welcome } from './welcome.ts';

/** The directories that are installed with the command. */
export interface Bundled {
  migrationsDir: string;
  readerDir: string;
}

type Service = 'feeds' | 'collector';

interface ServeOptions extends Bundled {
  /** Unset: both. */
  service: Service | undefined;
  demo: boolean;
}

/** Calls get FRESHET_SHUTDOWN_TIMEOUT to finish; closing the database after that gets this much more. */
const CLOSING_TIME = 5 * SECOND;

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'];

/** Runs until SIGINT or SIGTERM. */
export async function serve({ service, demo, ...bundled }: ServeOptions): Promise<void> {
  if (demo && service) throw new Failure(`--demo runs both services, so leave out "${service}".`, EXIT_USAGE);
  const settings = demo ? demoSettings(readSettings(process.env)) : readSettings(process.env);
  if (service && !settings.databaseUrl) {
    note(
      'The embedded database admits one process; to run the other service beside this one, set DATABASE_URL for both.',
    );
  }

  // With memory to spare, V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50');

  const stopping = stopSignal();
  // Creating and migrating a database are all or nothing, so a start can simply be abandoned.
  const abandonStart = () => process.exit(0);
  stopping.addEventListener('abort', abandonStart);

  const clock = systemClock;
  const log = createLogger(settings);
  const ignoredProxy = PROXY_VARIABLES.find((name) => process.env[name]);
  if (ignoredProxy && !settings.outboundProxy) {
    log.warn(`${ignoredProxy} is ignored; set FRESHET_OUTBOUND_PROXY to reach publishers through a proxy`);
  }
  const services: Service[] = service ? [service] : ['feeds', 'collector'];
  const stack = await startStack({ ...bundled, settings, services, log, clock, onProgress: note }).catch(failToStart);
  stopping.removeEventListener('abort', abandonStart);

  let stopDemo: (() => void) | undefined;
  try {
    if (demo && stack.feedsUrl) {
      note('Subscribing to the sample publisher.');
      stopDemo = await startDemo({ baseUrl: stack.feedsUrl, token: settings.adminToken, log, clock });
    }
    for (const line of welcome(settings, stack, demo)) note(line);
    if (!stopping.aborted) await once(stopping, 'abort');
  } finally {
    log.info('stopping');
    exitWhenOverdue(settings);
    stopDemo?.();
    await stack.stop();
  }
  process.exit(0);
}

function exitWhenOverdue({ shutdownTimeout }: Settings): void {
  const deadline = shutdownTimeout + CLOSING_TIME;
  const giveUp = () => {
    note(`freshet: Still not stopped after ${formatDuration(deadline)}; exiting now.`);
    process.exit(EXIT_FAILED);
  };
  setTimeout(giveUp, Math.min(deadline, 2 ** 31 - 1)).unref();
}
