/**
 * For every Node process of the tests. Few run long enough to repay the optimizing compiler, code that has been idle is soon
 * needed again, and the cores are too busy for a collector that runs on several.
 */
export const nodeFlags = [
  '--no-opt',
  '--no-flush-bytecode',
  '--single-threaded-gc',
  '--min-semi-space-size=32',
];
