/** The limit of any Fastify server: routes that check no key, do nothing, and reply with an empty object. */
import Fastify from 'fastify';

const app = Fastify();
app.get('/readyz', () => ({}));
app.get('/v1/photos/:id/rank', () => ({}));
await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
