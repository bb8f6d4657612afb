import { MINUTE, SECOND, systemClock, within } from '@freshet/base/clock';
import type { Logger } from '@freshet/base/log';
import { VERSION } from '@freshet/base/settings';
import { type Span, setTracer, type Tracer } from '@freshet/base/tracing';
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

/** For the last spans to leave. */
const FLUSH_TIME = 2 * SECOND;

const EXPORTERS = { 'http/protobuf': ProtobufExporter, 'http/json': JsonExporter };
const KINDS = { server: SpanKind.SERVER, consumer: SpanKind.CONSUMER };

/** No HTTP module is instrumented, so a trace's headers go only where our own code puts them. */
function tracerOf(provider: BasicTracerProvider): Tracer {
  const spans = provider.getTracer('freshet', VERSION);
  const contexts = new AsyncLocalStorageContextManager();
  const propagator = new W3CTraceContextPropagator();

  function start(name: string, options: SpanOptions, parent: Context): Span {
    const span = spans.startSpan(name, options, parent);
    return {
      run: (work) => contexts.with(trace.setSpan(parent, span), work),
      end(attributes = {}, failure) {
        span.setAttributes({ ...attributes, 'error.type': failure });
        if (failure) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      },
    };
  }

  return {
    startWork: (kind, name, headers, attributes) =>
      start(name, { kind: KINDS[kind], attributes }, propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter)),
    startRequest(name, attributes) {
      const parent = contexts.active();
      const isRecorded = trace.getSpan(parent)?.isRecording();
      return isRecorded ? start(name, { kind: SpanKind.CLIENT, attributes }, parent) : undefined;
    },
    headers() {
      const headers = {};
      propagator.inject(contexts.active(), headers, defaultTextMapSetter);
      return headers;
    },
    apart: (work) => contexts.with(ROOT_CONTEXT, work),
  };
}

/** Starts sending traces as the OTEL_* variables say, and gives the function that sends the last of them. */
export function startOpenTelemetry(protocol: keyof typeof EXPORTERS, log: Logger): () => Promise<unknown> {
  let warnedAt = -Infinity;
  function warn(err: unknown): void {
    if (systemClock.now() - warnedAt < MINUTE) return;
    warnedAt = systemClock.now();
    log.warn({ err }, 'traces could not be sent');
  }
  setGlobalErrorHandler(warn);

  const own = resourceFromAttributes({ 'service.name': 'freshet', 'service.version': VERSION });
  const provider = new BasicTracerProvider({
    resource: own.merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new EXPORTERS[protocol]())],
  });
  setTracer(tracerOf(provider));
  return () => within(systemClock, FLUSH_TIME, provider.shutdown().catch(warn));
}
