import type { Command } from 'commander';

export function addShardCommands(_program: Command): void {}
