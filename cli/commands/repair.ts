import type { Command } from 'commander';

export function addRepairCommands(_program: Command): void {}
