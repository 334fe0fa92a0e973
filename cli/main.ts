#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addDevCommand } from './commands/dev.ts';
import { addFileCommands } from './commands/files.ts';
import { addKeyCommands } from './commands/keys.ts';
import { addRepairCommands } from './commands/repair.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { addShardCommands } from './commands/shards.ts';
import { addStatusCommand } from './commands/status.ts';
import { addGlobalOptions } from './options.ts';
import { keepHeapSmall, keepRequestsFast } from './tune-v8.ts';

keepRequestsFast();
keepHeapSmall();

const { description, version } = createRequire(import.meta.url)('rankshard/package.json');

/** An error may quote a URL that was given in the wrong place. */
function hidePasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/@]*:)\S*@/g, '$1***@').replace(/(password=)[^\s&']+/gi, '$1***');
}

const program = new Command('rankshard')
  .description(description)
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(hidePasswords(text)) });
addGlobalOptions(program);
addDevCommand(program);
addSetupCommands(program);
addKeyCommands(program);
addServeCommands(program);
addStatusCommand(program);
addShardCommands(program);
addRepairCommands(program);
addFileCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(hidePasswords(error instanceof Error ? error.message : String(error)));
  process.exitCode = 1;
}
