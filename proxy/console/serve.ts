import type { Api } from '../api.ts';

export async function serveConsole(_app: Api): Promise<void> {}
