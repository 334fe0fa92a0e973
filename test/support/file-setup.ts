import { afterAll, beforeEach } from 'vitest';
import { cleanupScope } from './cleanup.ts';

beforeEach(() => cleanupScope());
afterAll(cleanupScope());
