import { resolve } from 'node:path';
import config from '../vitest.config.mjs';

/** The tests again, on a PostgreSQL server behind PgBouncer. System tests start their own. */
export default {
  ...config,
  root: resolve(import.meta.dirname, '..'),
  test: {
    ...config.test,
    exclude: ['**/node_modules/**', '**/*.system.test.ts'],
    globalSetup: ['packages/testkit/src/shared-server.ts', ...config.test.globalSetup],
  },
};
