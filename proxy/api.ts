import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { Role } from '../core/key.ts';

/** The Fastify instance that routes are added to. Their schemas give their handlers' types. */
export type Api = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The least role that may call a route. One that names none is for admins. */
    role?: Role | 'anyone';
  }
  interface FastifyRequest {
    role: Role;
    keyHash: string;
  }
}

interface RouteOptions<Schema> {
  readonly config: { role: Role | 'anyone' };
  readonly schema: Schema;
}

/** Route options: `app.get(path, route('read', schema), handler)`. */
export function route<Schema>(role: Role | 'anyone', schema: Schema): RouteOptions<Schema> {
  return { config: { role }, schema };
}
