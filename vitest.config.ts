import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 60_000, hookTimeout: 60_000, setupFiles: ['test/support/seed.ts'] };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'default',
          include: ['{src,practice-org,console,test}/**/*.test.ts'],
          exclude: ['test/{outside,browser,slow}/**'],
          isolate: false,
        },
      },
      { test: { ...shared, name: 'slow', include: ['test/slow/**/*.test.ts'], testTimeout: 300_000 } },
      { test: { ...shared, name: 'browser', include: ['test/browser/**/*.test.ts'], testTimeout: 120_000 } },
      { test: { ...shared, name: 'outside', include: ['test/outside/**/*.test.ts'] } },
    ],
  },
});
