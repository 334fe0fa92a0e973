/** For every Node process of the tests. Idle code is soon needed again, and the cores are too busy for a collector that runs on several. */
export const nodeFlags = ['--no-flush-bytecode', '--single-threaded-gc', '--min-semi-space-size=32'];
