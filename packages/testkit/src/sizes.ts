/** How much a long test does: all of it in CI, which sets FRESHET_TEST_FULL, and a fifth in a quick run. */
export const scaled = (full: number): number => (process.env.FRESHET_TEST_FULL ? full : Math.ceil(full / 5));
