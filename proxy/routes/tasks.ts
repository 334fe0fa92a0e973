import type { Cluster } from '../../cluster/cluster.ts';
import type { Api } from '../api.ts';

export function taskRoutes(_app: Api, _cluster: Cluster): void {}
