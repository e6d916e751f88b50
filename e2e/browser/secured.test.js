// One node with TLS and logins, all of whose names are markup.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, afterEach, before, describe, test } from 'node:test';
import { launch, newPage, photograph, shows } from './browser.js';
import { address, folder, killAll, ringfort, start } from './nodes.js';

const hostile = (what) => `"'></bdi><img class=injected src=x onerror=alert(1)><script>alert(2)</script>&lt;${what}`;

describe('a secured node', () => {
  const url = `https://${address(11)}:7080/`;
  const keys = folder('keys');
  const cql = (script) => ringfort('shell', address(11), '--credentials', keys, '-e', script);
  let browser, page, node;

  before(async () => {
    await ringfort('credentials', keys);
    [browser, node] = await Promise.all([launch(), start('node', '--data', folder('node'), '--listen', address(11),
      '--credentials', keys, '--memory', '256Mi',
      '--cluster-name', hostile('cluster'), '--datacenter', hostile('datacenter'), '--rack', hostile('rack'))]);
    await cql(`
      CREATE KEYSPACE app WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};
      CREATE TABLE app.numbers ("${hostile('column').replaceAll('"', '""')}" int PRIMARY KEY);
      CREATE TABLE app.words (word text PRIMARY KEY);
      CREATE ROLE viewer WITH SUPERUSER = true AND LOGIN = true AND PASSWORD = 'first';`);
    page = await newPage(browser, url, { ignoreHTTPSErrors: true, httpCredentials: { username: 'viewer', password: 'first' } });
    await page.goto(url);
  });

  afterEach(() => assert.deepEqual(page.faults.splice(0), []));

  after(() => Promise.all([browser?.close(), killAll()]));

  test('asks for a login before it shows anything', async () => {
    const stranger = await newPage(browser, url, { ignoreHTTPSErrors: true });
    const [response] = await Promise.all([stranger.waitForResponse(url), stranger.goto(url).catch(() => {})]);
    assert.equal(response.status(), 401);
    await stranger.close();
  });

  test('shows names and keys as text', async () => {
    await shows(page, '#summary', 'The only member is up');
    assert.equal(await page.locator('h1').textContent(), hostile('cluster'));
    assert.ok((await page.title()).endsWith(hostile('cluster')));
    assert.equal(await page.locator('.datacenter h3 bdi').textContent(), hostile('datacenter'));
    assert.equal(await page.locator('.rack').textContent(), hostile('rack'));
    await shows(page, '#key-hint', hostile('column'));
    await page.locator('#key').fill(hostile('key'));
    await shows(page, '#key-verdict', `'${hostile('key')}' is not a valid int`);
    assert.equal(await page.locator('.injected, body script').count(), 0);
    await page.locator('#table').selectOption('app.words');
    await shows(page, '.replicas', hostile('datacenter'));
    assert.equal(await page.locator('.injected, body script').count(), 0);
    await photograph(page, 'hostile');
  });

  test('has a policy under which no string can become markup', async () => {
    await assert.rejects(page.evaluate(() => (document.body.innerHTML = '<b>')), /TrustedHTML/);
    page.faults = page.faults.filter((fault) => !fault.includes('TrustedHTML'));
  });

  test('says when its login has ended', async () => {
    await cql("ALTER ROLE viewer WITH PASSWORD = 'second'");
    await shows(page, '#trouble', 'no longer accepts this login');
  });

  test('says when its node has gone', async () => {
    const [username, password] = ['username', 'password'].map((name) => readFileSync(`${keys}/${name}`, 'utf8').trim());
    page = await newPage(browser, url, { ignoreHTTPSErrors: true, httpCredentials: { username, password } });
    await page.goto(url);
    await shows(page, '#summary', 'The only member is up');
    await node.kill();
    await shows(page, '#trouble', 'Lost contact with the node');
  });
});
