/** The request that `/docs` offers for a route. Run from the top of the page down, they work in turn. */
interface Example {
  readonly parameters?: Readonly<Record<string, unknown>>;
  readonly body?: unknown;
}

/** The id of alice's first photo, which the first example creates. */
const photo = '8edd-1';

/** For the parameters that a route requires. */
const examplesByName = {
  id: photo,
  user: 'alice',
  voter: 'bob',
  tag: 'sunset',
  queue: 'thumbnails',
  name: 'search',
};

const examplesByOperation: Readonly<Record<string, Example>> = {
  addPhoto: { body: { user: 'alice', key: 'IMG_0042', title: 'Dawn', tags: ['sunset'] } },
  findPhotos: { parameters: { key: 'IMG_0042' } },
  patchPhoto: { body: { title: 'Dawn over the bay' } },
  deletePhoto: { parameters: { id: '8edd-999999' } },
  castVote: { body: { score: 5 } },
  removeVote: { parameters: { voter: 'mallory' } },
  castVotes: { body: { votes: [{ photo, voter: 'carol', score: 4 }] } },
  getRanks: { body: { ids: [photo] } },
  listPages: { body: { queries: ['limit=3', 'tag=sunset&sort=hot'] } },
  getUserRanks: { body: { users: ['alice'] } },
  getRankOfRating: { parameters: { rating: 4.2 } },
  eraseUser: { parameters: { user: 'mallory' } },
  voidUserVotes: { parameters: { user: 'mallory' } },
  setContest: { parameters: { tag: 'spring-cup' }, body: { closesAt: '2020-01-01T00:00:00Z' } },
  getResults: { parameters: { tag: 'spring-cup' } },
  recount: { parameters: { tag: 'spring-cup' } },
  putReader: { body: { from: 'start' } },
  deleteReader: { parameters: { name: 'retired' } },
  readRecords: { parameters: { fresh: true } },
  ackRecords: { body: { position: 1 } },
  postMessage: { body: { message: { note: 'The jury has met.' } } },
  enqueue: { body: { content: { photo, version: 1 } } },
  claimTasks: { body: { lease: 600 } },
  completeTask: { body: { attempt: 1, result: { width: 320 } } },
  completeTasks: { body: [{ id: 1, attempt: 1 }] },
  failTask: { body: { attempt: 1, error: 'The image is corrupt.' } },
  extendTask: { body: { attempt: 1, lease: 600 } },
  patchConfig: { body: { 'tasks.keepHours': 168 } },
  addShard: { body: { url: 'postgres://user:password@host:5432/database', dryRun: true } },
  drainShard: { parameters: { name: 'shard-2' }, body: { dryRun: true } },
  setShardUrl: {
    parameters: { name: 'shard-2' },
    body: { url: 'postgres://user:password@host:5432/database' },
  },
  rebalance: { body: { dryRun: true } },
};

export interface ExampleTarget {
  readonly operationId: string;
  readonly parameters?: { name: string; required: boolean; schema: { type?: unknown }; example?: unknown }[];
  readonly requestBody?: { content: Record<string, { example?: unknown }> };
}

/** Puts the examples into an operation of the OpenAPI document. Swagger UI would make up some that are refused. */
export function addExamples({ operationId, parameters = [], requestBody }: ExampleTarget): void {
  const example = examplesByOperation[operationId];
  for (const parameter of parameters) {
    // A task's id is known only from the reply that made it.
    const isNamed = parameter.required && parameter.schema.type === 'string';
    const usual = isNamed ? examplesByName[parameter.name as keyof typeof examplesByName] : undefined;
    parameter.example = example?.parameters?.[parameter.name] ?? usual;
  }
  for (const media of Object.values(requestBody?.content ?? {})) media.example = example?.body ?? {};
}
