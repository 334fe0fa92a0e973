import { execa } from 'execa';
import { expect, test } from 'vitest';

const tuning = new URL('../../dist/cli/tune-v8.js', import.meta.url);

test('responses keep fast properties, whichever of the first ones a collection comes before', async () => {
  const verdicts = [];
  for (const collectBefore of [1, 6, 7]) {
    const program = `
      import { IncomingMessage, ServerResponse } from 'node:http';
      import { keepRequestsFast } from '${tuning}';
      keepRequestsFast();
      const isFast = () => %HasFastProperties(new ServerResponse(new IncomingMessage(null)));
      for (let made = 0; made < 10; made++) {
        if (made === ${collectBefore}) gc();
        isFast();
      }
      console.log(isFast());`;
    const flags = ['--allow-natives-syntax', '--expose-gc', '--input-type=module'];
    verdicts.push((await execa(process.execPath, [...flags, '--eval', program])).stdout);
  }
  expect(verdicts).toEqual(['true', 'true', 'true']);
});
