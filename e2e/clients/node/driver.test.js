// The Node.js driver against the cluster of e2e/clients/run.
const assert = require('node:assert/strict');
const { after, before, test } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const execFile = require('node:util').promisify(require('node:child_process').execFile);
const { Client, policies, types } = require('cassandra-driver');

const firstNode = `${process.env.CLIENTS_NETWORK}.1:9042`;
const insert = 'INSERT INTO node.t (k, c, tags, homes) VALUES (?, ?, ?, ?)';
const select = 'SELECT c, tags, homes FROM node.t WHERE k = ?';

const connect = () =>
  new Client({
    contactPoints: [firstNode],
    localDataCenter: 'datacenter1',
    queryOptions: { consistency: types.consistencies.quorum, prepare: true },
    socketOptions: { connectTimeout: 30_000, readTimeout: 30_000 },
    policies: { reconnection: new policies.reconnection.ConstantReconnectionPolicy(500) },
  });
const client = connect();

const write = (key, numbers) =>
  client.batch(numbers.map((c) => ({ query: insert, params: [key, c, ['b', 'a'], { home: { street: 'Main', zip: c } }] })));

async function waitUntil(condition) {
  const deadline = Date.now() + 90_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, 'waited in vain');
    await setTimeout(100);
  }
}

before(async () => {
  for (const statement of [
    "CREATE KEYSPACE node WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}",
    'CREATE TYPE node.place (street text, zip int)',
    'CREATE TABLE node.t (k text, c int, tags set<text>, homes map<text, frozen<place>>, PRIMARY KEY (k, c))',
  ]) {
    await client.execute(statement, [], { prepare: false });
  }
});

after(() => client.shutdown());

test('a new client loads schema and tokens', async (t) => {
  await write('routed', [0]);
  const fresh = connect();
  t.after(() => fresh.shutdown());
  await fresh.connect();
  const { metadata } = fresh;

  assert.equal(metadata.getTokenRanges().size, 48);
  assert.equal(metadata.getReplicas('node', Buffer.from('routed')).length, 3);
  const stored = await fresh.execute("SELECT token(k) AS stored FROM node.t WHERE k = 'routed'");
  assert.equal(metadata.newToken(Buffer.from('routed')).toString(), stored.first().stored.toString());
  const table = await metadata.getTable('node', 't');
  assert.deepEqual(table.clusteringKeys.map((column) => column.name), ['c']);
  assert.deepEqual(table.columnsByName.homes.type.info[1].info.fields.map((field) => field.name), ['street', 'zip']);
});

test('a batch is read back in pages', async () => {
  const numbers = [...Array(95).keys()];
  await write('paged', numbers);

  const result = await client.execute(select, ['paged'], { fetchSize: 10 });

  assert.equal(result.rows.length, 10);
  const rows = [];
  for await (const row of result) {
    rows.push([row.c, row.tags, row.homes.home.zip]);
  }
  assert.deepEqual(rows, numbers.map((c) => [c, ['a', 'b'], c]));
});

test('a trace and a warning arrive', async () => {
  const { info } = await client.execute('SELECT count(*) FROM node.t', [], { traceQuery: true });

  assert.equal(info.warnings.length, 1);
  const trace = await client.metadata.getTrace(info.traceId);
  assert.ok(trace.events.some((event) => event.activity.includes('node.t')));
});

test('the client outlives its contact point', async () => {
  const first = client.hosts.get(firstNode);
  await write('restart', [0]);

  await execFile(process.env.CLIENTS_CLUSTER, ['kill', '1']);
  await waitUntil(() => !first.isUp());
  await write('restart', [1]);
  await execFile(process.env.CLIENTS_CLUSTER, ['start', '1']);
  await waitUntil(() => first.isUp() && client.getState().getOpenConnections(first) > 0);

  const result = await client.execute(select, ['restart'], { host: first });
  assert.deepEqual(result.rows.map((row) => row.c), [0, 1]);
});
