/** For every Node process of the tests: keep compiled code, and collect garbage seldom and on one thread, as the cores are busy. */
export const nodeFlags = ['--no-flush-bytecode', '--single-threaded-gc', '--min-semi-space-size=32'];
