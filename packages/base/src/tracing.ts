// What the code knows of tracing. OpenTelemetry itself is loaded, and put behind this, only when it is turned on.

export type Attributes = Record<string, string | number | boolean | undefined>;

/** `traceparent`, and `tracestate` if there is one. */
type TraceHeaders = Record<string, string | string[] | undefined>;

export interface Span {
  /** Makes it the parent of the spans that `work` starts, now or later. */
  run<T>(work: () => T): T;
  /** `failure` is a short name for what went wrong. It is never an error's text, which may hold a secret. */
  end(attributes?: Attributes, failure?: string): void;
}

export interface Tracer {
  /** For a call or a piece of background work. It continues the trace in `headers`, or else begins one. */
  startWork(kind: 'server' | 'consumer', name: string, headers: TraceHeaders, attributes?: Attributes): Span;
  /** For a request or a statement. There is none unless the work that makes it is being recorded. */
  startRequest(name: string, attributes: Attributes): Span | undefined;
  /** What lets another of our own processes continue the present trace. */
  headers(): Record<string, string>;
  /** Runs shared work outside the trace of whichever call happened to start it. */
  apart<T>(work: () => T): T;
}

/** One for the process, as OpenTelemetry's context is. Undefined while tracing is off. */
export let tracer: Tracer | undefined;

export function setTracer(given: Tracer | undefined): void {
  tracer = given;
}

/** A FetchError's reason, a database's or a socket's code, or else the error's class. */
export function failureOf(error: unknown): string {
  const { reason, code, name } = Object(error);
  return [reason, code, name].find((word) => typeof word === 'string') ?? 'Error';
}

/** Runs `work` in the span, if there is one, and ends the span with it. */
export function inSpan<T>(span: Span | undefined, work: () => Promise<T>, describe?: (result: T) => Attributes) {
  if (!span) return work();
  const running = span.run(work);
  running.then(
    (result) => span.end(describe?.(result)),
    (error) => span.end({}, failureOf(error)),
  );
  return running;
}
