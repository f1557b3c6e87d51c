import { randomUUID } from 'node:crypto';
import { context, type Histogram, propagation, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { SECOND } from '../../core/clock.ts';
import { ReinsError } from '../../core/errors.ts';
import { log } from '../../core/log.ts';
import { type Labels, type Observer, setObserver } from '../../core/telemetry.ts';

const BUCKET_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** Exports traces and metrics over OTLP/HTTP. The function that it gives sends what is left, and ends that. */
export function startOpenTelemetry(endpoint: string): () => Promise<void> {
  const own = resourceFromAttributes({ 'service.name': 'reins', 'service.instance.id': randomUUID() });
  const resource = own.merge(detectResources({ detectors: [envDetector] }));
  const to = (signal: string): { url: string } => ({ url: `${endpoint.replace(/\/$/, '')}/v1/${signal}` });
  const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter(to('traces')))];
  const traces = new NodeTracerProvider({ resource, spanProcessors });
  const readers = [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter(to('metrics')) })];
  const metrics = new MeterProvider({ resource, readers });
  traces.register();
  setObserver(observerOf(traces, metrics));
  return async () => {
    setObserver(undefined);
    const ended = await Promise.allSettled([traces.shutdown(), metrics.shutdown()]);
    if (ended.some(({ status }) => status === 'rejected')) log.warn('The last telemetry was not delivered.');
    for (const api of [trace, context, propagation]) api.disable();
  };
}

function observerOf(traces: NodeTracerProvider, metrics: MeterProvider): Observer {
  const [tracer, meter] = [traces.getTracer('reins'), metrics.getMeter('reins')];
  const histograms = new Map<string, Histogram>();
  const durations = (name: string): Histogram => {
    const options = { unit: 's', advice: { explicitBucketBoundaries: BUCKET_SECONDS } };
    const histogram = histograms.get(name) ?? meter.createHistogram(`${name}.duration`, options);
    histograms.set(name, histogram);
    return histogram;
  };
  return ({ name, labels, outcome, parent }, work) =>
    tracer.startActiveSpan(name, {}, propagation.extract(context.active(), { traceparent: parent }), async (span) => {
      const started = performance.now();
      let learned: Labels | undefined;
      try {
        const result = await work();
        learned = outcome?.(result);
        return result;
      } catch (error) {
        // Only the code: a message may quote a record.
        learned = { 'error.type': error instanceof ReinsError ? error.problem.code : 'internal_error' };
        throw error;
      } finally {
        const all = Object.entries({ ...labels, ...learned }).filter(([, value]) => value !== undefined);
        const { id, ...few } = Object.fromEntries(all);
        if (few['error.type']) span.setStatus({ code: SpanStatusCode.ERROR });
        span.setAttributes({ ...few, id }).end();
        durations(name).record((performance.now() - started) / SECOND, few);
      }
    });
}
