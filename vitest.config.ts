import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    // Tests mostly wait for servers, so even two cores keep two files busy.
    maxWorkers: 2,
    // Generous, for loaded machines: no test asserts speed.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
