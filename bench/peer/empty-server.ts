/** The limit of any Fastify server: routes that check no key, only parse the body, and reply with an empty object. */
import Fastify from 'fastify';
import { keepRequestsFast } from '../../cli/tune-v8.ts';

keepRequestsFast();
const app = Fastify();
app.get('/readyz', () => ({}));
app.get('/v1/photos/:id/rank', () => ({}));
app.put('/v1/photos/:id/votes/:voter', () => ({}));
app.post('/v1/ranks', () => ({}));
await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
