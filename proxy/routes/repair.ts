import type { Cluster } from '../../cluster/cluster.ts';
import type { Api } from '../api.ts';

export function repairRoutes(_app: Api, _cluster: Cluster): void {}
