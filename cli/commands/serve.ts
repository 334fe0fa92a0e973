import { type Command, Option } from 'commander';
import { defaultKeepAliveSeconds, maxCacheMb } from '../../core/limits.ts';
import type { ProxyOptions } from '../../proxy/server.ts';
import { startWorker } from '../../worker/worker.ts';
import { wholeNumber, withProcess } from '../options.ts';
import { stopRequested } from '../stop-signal.ts';

export function addServeCommands(program: Command): void {
  program
    .command('serve')
    .description('run a proxy, with a worker inside')
    .addOption(
      new Option('--host <host>', 'the address to listen on').default('127.0.0.1').env('RANKSHARD_HOST'),
    )
    .addOption(
      new Option('--port <port>', 'the port to listen on')
        .default(4100)
        .argParser(wholeNumber(0, 65_535))
        .env('RANKSHARD_PORT'),
    )
    .addOption(
      new Option('--keep-alive <seconds>', 'how long an idle connection stays open')
        .default(defaultKeepAliveSeconds)
        .argParser(wholeNumber(1, 86_400))
        .env('RANKSHARD_KEEP_ALIVE'),
    )
    .addOption(
      new Option(
        '--cache-mb <MiB>',
        'memory for tag sets, boards and documents; by default 384, and 32 bytes a photo',
      )
        .argParser(wholeNumber(1, maxCacheMb))
        .env('RANKSHARD_CACHE_MB'),
    )
    .option('--no-worker', 'leave the background work to other processes')
    .action(async (options: ProxyOptions, command: Command) => {
      const stopped = stopRequested();
      // Loaded here, so that the other commands start without the HTTP server.
      const { startProxy } = await import('../../proxy/server.ts');
      await withProcess('proxy', command, async (cluster) => {
        const proxy = await startProxy(cluster, options);
        console.log(`Listening on ${proxy.url}`);
        await stopped;
        await proxy.drain();
        await proxy.stop();
      });
    });

  program
    .command('worker')
    .description('run a worker alone')
    .action((_options: object, command: Command) => {
      const stopped = stopRequested();
      return withProcess('worker', command, (deps) => {
        deps.log.info('The worker has started.');
        return stopped.then(startWorker(deps).stop);
      });
    });
}
