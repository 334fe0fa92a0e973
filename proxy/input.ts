import { isUtf8 } from 'node:buffer';
import type { TSchema } from '@sinclair/typebox';
import { checker } from '../core/check.ts';
import { Problem } from '../core/problem.ts';
import type { Api } from './api.ts';

/** Sets how requests are read: strict JSON bodies, and every part checked against its route's schema. */
export function readInputStrictly(app: Api): void {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>(
    ['application/json', 'application/merge-patch+json'],
    { parseAs: 'buffer' },
    (request, body, done) => {
      // Many clients name a content type on every request, with a body or without.
      if (body.length === 0) return done(null, undefined);
      if (!isUtf8(body)) return done(new Problem('invalid', 'The body is not UTF-8.'));
      const text = body.toString();
      void parseJson(request, text, (error, value) => done(error && whyUnread(text), value));
    },
  );

  app.setValidatorCompiler<TSchema>(({ schema, httpPart }) => {
    const check = checker(schema, { fromText: httpPart !== 'body' });
    return (value) => {
      try {
        check(value);
        return true;
      } catch (error) {
        return { error: error as Error };
      }
    };
  });
}

/** Fastify has one message for text that is not JSON, and for JSON that could poison a prototype. */
function whyUnread(text: string): Problem {
  try {
    JSON.parse(text);
    return new Problem('invalid', 'The body has a field __proto__ or constructor.prototype. Rename it.');
  } catch (error) {
    return new Problem('invalid', `The body is not valid JSON: ${(error as Error).message}.`);
  }
}
