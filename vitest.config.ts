import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { nodeFlags } from './test/support/node-flags.ts';

const isLong = ({ moduleId }: TestSpecification) =>
  /(chaos|under-load|readme|tarball|crashes|recipes|moving-in|ranges|pgbouncer|full-disk)\.test\.ts$/.test(
    moduleId,
  );

/** On a first run, Vitest starts small files last. These are small but slow, and would then run alone. */
class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return [...sorted.filter(isLong), ...sorted.filter((file) => !isLong(file))];
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/file-setup.ts',
    // Tests mostly wait for servers, so even two cores keep three files busy.
    maxWorkers: 3,
    sequence: { sequencer: LongFirst },
    // Loading and compiling the code afresh for each file would take a quarter of the time.
    isolate: false,
    execArgv: [...nodeFlags, '--max-semi-space-size=64', '--initial-old-space-size=800'],
    // Generous, for loaded machines: no test asserts speed.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
});
