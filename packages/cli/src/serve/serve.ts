import { once } from 'node:events';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { formatDuration, SECOND, systemClock } from '@freshet/base/clock';
import { createLogger, type Logger } from '@freshet/base/log';
import { readSettings, type Settings } from '@freshet/base/settings';
import { devDependencies } from '../../../../package.json';
import { demoSettings, startDemo } from '../demo/demo.ts';
import { EXIT_FAILED, EXIT_USAGE, Failure, stopSignal } from '../exit.ts';
import { type Stack, type StackOptions, startStack } from '../stack.ts';
import { note } from '../terminal/output.ts';
import { migrationsDir, rethrowAsFailure } from './database.ts';

type Service = StackOptions['services'][number];

/** Relative to dist/, where this file is bundled. */
const readerDir = fileURLToPath(new URL('reader', import.meta.url));

/** Calls get FRESHET_SHUTDOWN_TIMEOUT to finish; closing the database after that gets this much more. */
const CLOSING_TIME = 5 * SECOND;

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy', 'ALL_PROXY', 'all_proxy'];

/** Runs one service, or else both, until SIGINT or SIGTERM. */
export async function serve(service: Service | undefined, demo: boolean): Promise<void> {
  if (demo && service) throw new Failure(`--demo runs both services, so leave out "${service}".`, EXIT_USAGE);
  const settings = demo ? demoSettings(readSettings(process.env)) : readSettings(process.env);
  if (service && !settings.databaseUrl) {
    note(
      'The embedded database admits one process; to run the other service beside this one, set DATABASE_URL for both.',
    );
  }

  tuneV8(service);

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
  const stopTracing = await startTracing(log);
  const services: Service[] = service ? [service] : ['feeds', 'collector'];
  const stack = await startStack({ migrationsDir, readerDir, settings, services, log, clock, onProgress: note }).catch(
    rethrowAsFailure,
  );
  stopping.removeEventListener('abort', abandonStart);

  let stopDemo: (() => void) | undefined;
  try {
    if (demo && stack.feedsUrl) {
      note('Subscribing to the sample publisher.');
      stopDemo = await startDemo(stack.feedsUrl, settings.adminToken, log);
    }
    for (const line of welcome(settings, stack, demo)) note(line);
    if (!stopping.aborted) await once(stopping, 'abort');
  } finally {
    log.info('stopping');
    exitWhenOverdue(settings);
    stopDemo?.();
    await stack.stop();
    await stopTracing?.();
  }
  process.exit(0);
}

/** Loads OpenTelemetry only if the OTEL_* variables ask for traces. Gives the function that sends the last of them. */
async function startTracing(log: Logger): Promise<(() => Promise<unknown>) | undefined> {
  const variable = (name: string) => process.env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const ofExporter = (name: string) => variable(`EXPORTER_OTLP_TRACES_${name}`) ?? variable(`EXPORTER_OTLP_${name}`);
  const exporters = variable('TRACES_EXPORTER') ?? (ofExporter('ENDPOINT') ? 'otlp' : 'none');
  if (exporters === 'none' || variable('SDK_DISABLED') === 'true') return undefined;

  // These variables are often set for a whole cluster, so one that does not suit Freshet must not keep it from starting.
  const protocol = ofExporter('PROTOCOL') ?? 'http/protobuf';
  if (!/\botlp\b/.test(exporters)) {
    log.warn('tracing is off: OTEL_TRACES_EXPORTER must be otlp or none');
  } else if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    log.warn('tracing is off: OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json');
  } else {
    return (await import('./open-telemetry.ts')).startOpenTelemetry(protocol, log);
  }
  return undefined;
}

function tuneV8(service: Service | undefined): void {
  // With memory to spare, V8 lets the heap grow to four times what is live before it collects. The feeds service
  // holds so little that at the collector's bound it would spend a seventh of its time collecting.
  setFlagsFromString(`--heap-growing-percent=${service === 'feeds' ? 90 : 50}`);
  if (service !== 'collector') return;
  // After a burst of polls, V8 would take requests to be long-lived, and make all later ones in its old space.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Node 20 has only the costly optimising compiler. Collecting runs so much code a little that compiling it would take
  // as long as the work, so there a function must be six times as hot first.
  if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=400000');
}

function exitWhenOverdue({ shutdownTimeout }: Settings): void {
  const deadline = shutdownTimeout + CLOSING_TIME;
  const giveUp = () => {
    note(`freshet: Still not stopped after ${formatDuration(deadline)}; exiting now.`);
    process.exit(EXIT_FAILED);
  };
  setTimeout(giveUp, Math.min(deadline, 2 ** 31 - 1)).unref();
}

/** What a person needs once the services are up: where they are, and a call to try. It holds no secret. */
function welcome(settings: Settings, { feedsUrl, collectorUrl }: Stack, isDemo: boolean): string[] {
  const facts = {
    'Reader and API': feedsUrl && `${settings.publicUrl ?? feedsUrl}/`,
    Collector: collectorUrl,
    Database: isDemo ? 'throwaway, with sample feeds; a new item arrives every minute' : describeDatabase(settings),
  };
  const call = feedsUrl
    ? `${feedsUrl}/freshet.v1.FeedsService/FetchFeeds`
    : `${collectorUrl}/freshet.v1.CollectorService/ListFeedLinks`;
  return [
    '',
    'Freshet is ready.',
    '',
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [`  ${name.padEnd(16)}${value}`] : [])),
    '',
    'Try a call from another terminal:',
    '',
    `  ${bufCurl(call, settings.adminToken !== undefined)}`,
    '',
  ];
}

function describeDatabase({ databaseUrl, dataDir }: Settings): string {
  return databaseUrl ? 'PostgreSQL, at DATABASE_URL' : `embedded, in ${resolve(dataDir)}`;
}

/** npx uses a checkout's own buf, and fetches that version anywhere else. */
function bufCurl(url: string, needsToken: boolean): string {
  const token = needsToken ? ` -H "Authorization: Bearer $FRESHET_ADMIN_TOKEN" --reflect-header '*'` : '';
  const buf = `npx --yes @bufbuild/buf@${devDependencies['@bufbuild/buf']}`;
  return `${buf} curl --http2-prior-knowledge${token} -d '{"pageSize": 2}' ${url}`;
}
