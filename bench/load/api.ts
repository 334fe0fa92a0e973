import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Request {
  readonly method: string;
  readonly path: string;
  readonly body?: unknown;
}

export class ReplyError extends Error {
  readonly status: number;

  constructor({ method, path }: Request, status: number, reply: string) {
    super(`${method} ${path} got ${status}: ${reply}`);
    this.status = status;
  }
}

/** One HTTP server and its key. Calls go through `node:http`, which takes far less CPU than `fetch`. */
export class Api {
  readonly url: string;
  readonly key: string;
  /** Drops idle connections early: a side that was frozen for long resets them as it wakes. */
  readonly #agent = new Agent({ keepAlive: true, timeout: 20_000 });

  constructor(url: string, key: string) {
    this.url = url;
    this.key = key;
  }

  get<Reply>(path: string): Promise<Reply> {
    return this.send({ method: 'GET', path });
  }

  post<Reply>(path: string, body: unknown): Promise<Reply> {
    return this.send({ method: 'POST', path, body });
  }

  metrics(): Promise<string> {
    return this.#text({ method: 'GET', path: '/metrics' });
  }

  /** Throws unless the reply is a success. */
  async send<Reply>(request: Request): Promise<Reply> {
    return JSON.parse((await this.#text(request)) || 'null');
  }

  async #text({ method, path, body }: Request): Promise<string> {
    const headers = {
      authorization: `Bearer ${this.key}`,
      ...(body !== undefined && { 'content-type': 'application/json' }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.url + path, { method, headers, agent: this.#agent }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    const reply = await text(response);
    if (response.statusCode! >= 300) throw new ReplyError({ method, path }, response.statusCode!, reply);
    return reply;
  }
}
