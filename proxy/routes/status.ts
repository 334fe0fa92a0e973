import type { Cluster } from '../../cluster/cluster.ts';
import { readStatus } from '../../cluster/status.ts';
import { statusSchema } from '../../core/schemas/status.ts';
import { type Api, route } from '../api.ts';

export function statusRoutes(app: Api, cluster: Cluster): void {
  app.get('/admin/status', route('admin', statusSchema), () => readStatus(cluster));
}
