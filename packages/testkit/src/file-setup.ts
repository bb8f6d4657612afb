import { afterAll, vi } from 'vitest';

// Vitest would wait for the next test, which is too late for the set-up of the next file in the same worker.
afterAll(() => void vi.unstubAllEnvs());
