import type { Logger } from '@freshet/base/log';

/** Loads OpenTelemetry only if the OTEL_* variables ask for traces. Gives the function that sends the last of them. */
export async function startTracing(log: Logger): Promise<(() => Promise<unknown>) | undefined> {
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
