const cleanups: (() => unknown)[] = [];

/** Runs `cleanup` when the current test ends or, from `beforeAll`, when the file does. Last in, first out. */
export function defer(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

/** Returns a function that runs whatever is deferred from now on. One failure does not stop the rest. */
export function cleanupScope(): () => Promise<void> {
  const depth = cleanups.length;
  return async () => {
    const errors: unknown[] = [];
    for (const cleanup of cleanups.splice(depth).reverse()) {
      try {
        await cleanup();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  };
}
