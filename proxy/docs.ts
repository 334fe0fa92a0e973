import type { Api } from './api.ts';

export async function serveDocs(_app: Api): Promise<void> {}
