import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The folder that holds package.json, the SQL and the static files, whether the source or the build runs. */
export const packageRoot: string = dirname(createRequire(import.meta.url).resolve('rankshard/package.json'));
