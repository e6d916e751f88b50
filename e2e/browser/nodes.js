// Ringfort's processes, for one file of tests. They and their data go when its process ends.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';

const RINGFORT = process.env.BROWSER_RINGFORT;
const PATIENCE_MILLIS = 180_000;
const home = mkdtempSync(join(tmpdir(), 'ringfort-browser-'));
const started = [];
// These JVMs live for a minute, and leave the cores to the browser.
const env = { ...process.env, LC_ALL: 'C.UTF-8', RINGFORT_JAVA_OPTS: '-XX:TieredStopAtLevel=1' };

export const address = (number) => `${process.env.BROWSER_NETWORK}.${number}`;

export const folder = (name) => join(home, name);

/** Runs a command to its end, and gives what it printed. */
export async function ringfort(...args) {
  return (await promisify(execFile)(RINGFORT, args, { env, timeout: PATIENCE_MILLIS })).stdout;
}

function spawnRingfort(args) {
  const child = spawn(RINGFORT, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(child, 'exit');
  const running = {
    output: '',
    hasEnded: () => child.exitCode !== null,
    signal: (name) => child.kill(name),
    kill() {
      child.kill('SIGKILL');
      return ended;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (running.output += text));
  started.push(running);
  return running;
}

async function awaitStart(running, isReady) {
  const deadline = Date.now() + PATIENCE_MILLIS;
  while (!(await isReady())) {
    if (running.hasEnded() || Date.now() > deadline) throw new Error(`Ringfort did not start:\n${running.output}`);
    await pause(100);
  }
  return running;
}

/** Starts `dev` or `node`, and returns once it serves CQL. */
export function start(...args) {
  const running = spawnRingfort(args);
  return awaitStart(running, () => /Ctrl-C stops|serves CQL/.test(running.output));
}

/** Starts a node that waits for a cluster, and returns once its admin port answers. */
export function startEmpty(data, listen) {
  const running = spawnRingfort(['node', '--data', data, '--listen', listen, '--memory', '256Mi', '--await-enrollment']);
  return awaitStart(running, () => fetch(`http://${listen}:7080/v1/node`).then(({ ok }) => ok, () => false));
}

export const killAll = () => Promise.all(started.map((running) => running.kill()));

process.on('exit', () => {
  killAll();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
