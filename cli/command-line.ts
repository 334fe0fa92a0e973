import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { addDevCommand } from './commands/dev.ts';
import { addFileCommands } from './commands/files/commands.ts';
import { addStatusCommand } from './commands/monitoring.ts';
import { addMoveCommands } from './commands/moves/commands.ts';
import { addRepairCommands } from './commands/repair.ts';
import { addServeCommands } from './commands/serve.ts';
import { addConfigCommands } from './commands/topology/config.ts';
import { addKeyCommands } from './commands/topology/keys.ts';
import { addSetupCommands } from './commands/topology/setup.ts';
import { addGlobalOptions } from './options.ts';

const { description, version } = createRequire(import.meta.url)('rankshard/package.json');

/** Runs the command that `args` name. If it fails, it prints why and sets the exit code. */
export async function runCommandLine(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    // Commander prints its own errors. It also throws one after --help and --version.
    const isPrinted = error instanceof CommanderError;
    if (!isPrinted) console.error(hidePasswords(error instanceof Error ? error.message : String(error)));
    process.exitCode = isPrinted ? error.exitCode : 1;
  }
}

function createProgram(): Command {
  const program = new Command('rankshard')
    .description(description)
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(hidePasswords(text)) });
  addGlobalOptions(program);
  addDevCommand(program);
  addSetupCommands(program);
  addKeyCommands(program);
  addServeCommands(program);
  addStatusCommand(program);
  addMoveCommands(program);
  addRepairCommands(program);
  addConfigCommands(program);
  addFileCommands(program);
  return program;
}

/** An error may quote a URL that was given in the wrong place. */
function hidePasswords(text: string): string {
  return text.replace(/(:\/\/[^\s:/@]*:)\S*@/g, '$1***@').replace(/(password=)[^\s&']+/gi, '$1***');
}
