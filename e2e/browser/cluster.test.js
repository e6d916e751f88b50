// Two datacenters: `ringfort dev`, and a sixth node in a process of its own, so that it can be killed. The tests build on each other.
import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import { launch, newPage, photograph, refreshed, shows, unmet } from './browser.js';
import { address, folder, killAll, ringfort, start } from './nodes.js';

describe('a cluster', () => {
  let browser, page, dev, sixth;
  const row = (number) => page.locator('.members tbody tr', { hasText: address(number) });
  const startSixth = () => start('node', '--data', folder('sixth'), '--listen', address(6), '--seeds', address(1),
    '--datacenter', 'dc_west', '--memory', '256Mi');

  async function lookUp(table, key) {
    await page.getByRole('combobox', { name: 'Table' }).selectOption(table);
    await page.getByLabel('Partition key').fill(key);
  }

  before(async () => {
    dev = await start('dev', '--data', folder('dev'), '--datacenters', 'dc_east:3,dc_west:2', '--listen', address(1));
    [browser, sixth] = await Promise.all([launch(), startSixth()]);
    const [, url] = /status page is at (\S+)/.exec(dev.output);
    page = await newPage(browser, url);
    await page.goto(url);
  });

  afterEach(() => assert.deepEqual(page.faults.splice(0), []));

  after(() => Promise.all([browser?.close(), killAll()]));

  test('is drawn at the address that dev prints, with a ring for each datacenter', async () => {
    await shows(page, '#summary', 'All 6 members are up');
    assert.deepEqual(await page.locator('.datacenter h3 bdi').allTextContents(), ['dc_east', 'dc_west']);
    const paths = await page.locator('.arcs path').evaluateAll((all) => all.map((path) => path.getAttribute('d')));
    assert.deepEqual(paths.map((path) => path.match(/A/g).length), Array(6).fill(16));
    await shows(page, '#key-hint', 'There is no table yet');
  });

  test('offers new tables by itself, and shows who owns a keyspace', async () => {
    await ringfort('shell', address(1), '-e', `
      CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'dc_east': 3, 'dc_west': 3};
      CREATE TABLE shop.orders (customer text PRIMARY KEY);
      CREATE KEYSPACE stats WITH replication = {'class': 'NetworkTopologyStrategy', 'dc_east': 2};
      CREATE TABLE stats.visits (site int, day date, PRIMARY KEY ((site, day)));`);
    await page.getByLabel('Ownership of').selectOption('shop');
    await row(1).getByText('100.0%').waitFor();
    await page.getByLabel('Ownership of').selectOption('stats');
    await row(6).getByText('0.0%', { exact: true }).waitFor();
    await page.getByLabel('Ownership of').selectOption('');
  });

  test('explains a key that cannot be parsed', async () => {
    await lookUp('stats.visits', '7');
    await shows(page, '#key-verdict', 'with colons between them');
    await lookUp('stats.visits', 'seven:2026-08-01');
    await shows(page, '#key-verdict', "'seven' is not a valid int for site");
    assert.equal(await page.locator('#key').getAttribute('aria-invalid'), 'true');
    await photograph(page, 'bad-key');
    await lookUp('shop.orders', 'x'.repeat(5000));
    await shows(page, '#key-verdict', 'too long');
  });

  test('gives the replicas that getendpoints does', async () => {
    await lookUp('stats.visits', '7:2026-08-01');
    const expected = await ringfort('admin', '-h', address(1), 'getendpoints', 'stats', 'visits', '7:2026-08-01');
    await shows(page, '#key-details', '2 replicas');
    assert.deepEqual((await page.locator('.replicas').innerText()).match(/127[.\d]+/g), expected.trim().split('\n').sort());
    assert.deepEqual(await unmet(page), ['THREE']);
  });

  test('can be used by keyboard, and a refresh keeps the focus', async () => {
    await page.getByLabel('Ownership of').focus();
    for (const key of ['Tab', 'ArrowDown']) await page.keyboard.press(key);
    await refreshed(page);
    assert.match(await page.locator(':focus').innerText(), new RegExp(address(2)));
    await shows(page, '.ring', 'owned by no. 2');
    await photograph(page, 'singled');
    for (const key of ['Tab', 'Tab', 'Tab']) await page.keyboard.press(key);
    assert.equal(await page.locator(':focus').getAttribute('id'), 'key');
  });

  test('shows a node that goes down in its health and in the levels, and its return', async () => {
    await lookUp('shop.orders', 'ada');
    await shows(page, '#key-verdict', 'Every level can be met');
    await row(6).focus();
    await sixth.kill();
    await shows(page, '#summary', '1 of 6 members is down');
    await shows(page, '#key-verdict', 'ALL cannot be met');
    await row(6).getByText('Down').waitFor();
    assert.deepEqual(await unmet(page), ['ALL']);
    await assert.rejects(
      ringfort('shell', address(1), '-e', "CONSISTENCY ALL; SELECT * FROM shop.orders WHERE customer = 'ada'"),
      /6 required but only 5 alive/);
    await shows(page, '.levels .unmet', '6 (5 up)');
    assert.match(await page.locator(':focus').innerText(), new RegExp(address(6)));
    await page.locator(':focus').blur();
    await photograph(page, 'one-down');
    await startSixth();
    await shows(page, '#key-verdict', 'Every level can be met');
  });

  test('follows a member out of the ring, also on that member', async () => {
    const own = await newPage(browser, `http://${address(6)}:7080/`);
    await own.goto(`http://${address(6)}:7080/`);
    await ringfort('admin', '-h', address(6), 'decommission', '--force');
    await shows(page, '#summary', 'All 5 members are up');
    await shows(own, '#summary', 'This node has left the cluster');
    assert.deepEqual(own.faults, []);
    await own.close();
  });

  test('says when its own node falls silent, and recovers with it', async () => {
    dev.signal('SIGSTOP');
    await shows(page, '#trouble', 'Lost contact with the node');
    assert.equal(await page.locator('.levels').count(), 0);
    await photograph(page, 'lost');
    dev.signal('SIGCONT');
    await page.locator('.levels').waitFor();
    assert.equal(await page.locator('#trouble').innerText(), '');
  });
});
