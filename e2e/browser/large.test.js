// A real node that has no cluster yet serves the page. Then the test answers in its place, as one of 100 busy nodes.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { after, afterEach, before, describe, test } from 'node:test';
import { launch, newPage, photograph, refreshed, shows } from './browser.js';
import { address, folder, killAll, startEmpty } from './nodes.js';

const GIB = 2 ** 30;

const members = Array.from({ length: 100 }, (_, index) => ({
  hostId: `member-${index}`,
  address: `192.0.2.${index + 1}`,
  datacenter: index < 88 ? 'frankfurt' : 'virginia',
  rack: `zone-${'abc'[index % 3]}`,
  state: { 40: 'JOINING', 41: 'WAITING', 95: 'LEAVING' }[index] ?? 'NORMAL',
  up: index !== 17 && index !== 62,
  voter: [0, 1, 88].includes(index),
  share: index === 40 || index === 41 ? 0 : 1 / (index < 88 ? 86 : 12),
  bytesOnDisk: (300 + index) * GIB,
}));

const tokens = members.filter(({ share }) => share > 0).flatMap(({ hostId }) => Array.from({ length: 16 }, (_, index) =>
  ({ hostId, token: Number(createHash('sha256').update(`${hostId} ${index}`).digest().readBigInt64BE()) })));

function level(name, available, required) {
  const verdict = { available, needs: [{ required, alive: 1 }, { required, alive: 2 }] };
  return { name, read: verdict, write: verdict };
}

const answers = {
  node: { hostId: 'member-0', state: 'SERVING', datacenter: 'frankfurt', version: '0.1.0' },
  ring: {
    clusterId: 'large',
    clusterName: 'Large',
    epoch: { generation: 0, number: 1 },
    members,
    move: {
      step: 'COPYING',
      keyspaces: ['shop'],
      transfers: [{ hostId: 'member-40', copiedBytes: 120 * GIB, totalBytes: 340 * GIB }],
      obstacle: '192.0.2.18 is down',
    },
  },
  tokens: { tokens: tokens.sort((a, b) => a.token - b.token) },
  keyspaces: {
    keyspaces: [{ name: 'shop', replication: { frankfurt: 2 }, tables: [{ name: 'orders', partitionKey: [{ name: 'id', type: 'uuid' }] }] }],
  },
  availability: {
    token: '-9223372036854775807',
    datacenter: 'frankfurt',
    replicas: [3, 17, 40].map((index) => ({ hostId: members[index].hostId, up: members[index].up, servesReads: index !== 40 })),
    levels: [level('ONE', true, 1), level('QUORUM', false, 2)],
  },
  repair: { repairs: [{ keyspace: 'shop', table: 'orders', comparedBytes: 3 * GIB, totalBytes: 4 * GIB }] },
  compactions: {
    compactions: [{ keyspace: 'shop', table: 'carts', completedBytes: GIB, totalBytes: 8 * GIB }],
    indexBuilds: [{ keyspace: 'shop', index: 'by_day', completedBytes: 0, totalBytes: 0 }],
    mostWriteBytesPerSecond: 40 * 2 ** 20,
  },
};

describe('a large cluster', () => {
  const url = `http://${address(21)}:7080/`;
  let browser, page;

  before(async () => {
    [browser] = await Promise.all([launch(), startEmpty(folder('node'), address(21))]);
    page = await newPage(browser, url);
    await page.goto(url);
  });

  afterEach(() => assert.deepEqual(page.faults.splice(0), []));

  after(() => Promise.all([browser?.close(), killAll()]));

  test('is waited for while the node is no member', async () => {
    await shows(page, '#trouble', 'not a member of a cluster yet');
    await page.route('**/v1/*', (route) => route.fulfill({ json: answers[/v1\/(\w+)/.exec(route.request().url())[1]] }));
    await shows(page, '#summary', '2 of 100 members are down');
  });

  test('lists first the members that need attention', async () => {
    const health = await page.locator('.members tbody .badge').allTextContents();
    assert.equal(health.length, 100);
    assert.deepEqual(health.slice(0, 5), ['✕Down', '✕Down', '↻Joining', '↻Waiting', '✓Up']);
  });

  test('shows every kind of operation', async () => {
    for (const words of ['step 2 of 3', 'Joining: 192.0.2.41', '120.0 GiB of 340.0 GiB', '192.0.2.18 is down',
      'Repairing shop.orders', 'Compacting shop.carts', 'Building the index shop.by_day', 'slowed to 40.0 MiB']) {
      await shows(page, '#operations', words);
    }
  });

  test('tells the new replicas of a moving key from those that serve it', async () => {
    await page.locator('#key').fill('123e4567-e89b-42d3-a456-426614174000');
    await shows(page, '.replicas', '192.0.2.41 up (writes only)');
    await shows(page, '.replicas', '192.0.2.18 down');
    await photograph(page, 'large');
  });

  test('stays where it was scrolled to through a refresh', async () => {
    const list = page.locator('.members').first();
    await list.evaluate((element) => (element.scrollTop = 1000));
    await refreshed(page);
    assert.equal(await list.evaluate((element) => element.scrollTop), 1000);
  });
});
