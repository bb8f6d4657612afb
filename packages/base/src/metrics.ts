import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

export type { Gauge };

let ofProcess: Registry | undefined;

/** One service's metrics. */
export class Metrics extends Registry {
  counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this] });
  }

  histogram(name: string, help: string, buckets: number[], ...labelNames: string[]): Histogram {
    return new Histogram({ name, help, buckets, labelNames, registers: [this] });
  }

  /** `measure` sets it, before each scrape. */
  gauge(name: string, help: string, measure: (gauge: Gauge) => void | Promise<void>, ...labelNames: string[]): Gauge {
    const gauge: Gauge = new Gauge({ name, help, labelNames, registers: [this], collect: () => measure(gauge) });
    return gauge;
  }

  /** Gives a function that writes them with the process's own. Measuring those cannot be stopped, so all share them. */
  scraper(): () => Promise<{ text: string; contentType: string }> {
    if (!ofProcess) {
      ofProcess = new Registry();
      collectDefaultMetrics({ register: ofProcess });
    }
    const registries = [this, ofProcess];
    return async () => {
      const all = Registry.merge(registries);
      return { text: await all.metrics(), contentType: all.contentType };
    };
  }
}
