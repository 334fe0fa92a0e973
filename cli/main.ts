#!/usr/bin/env node
import { runCommandLine } from './command-line.ts';
import { keepHeapSmall } from './tune-v8.ts';

keepHeapSmall();
await runCommandLine(process.argv.slice(2));
