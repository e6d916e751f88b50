// Reads the node's admin API. It sends nothing but GET.
'use strict';

const Api = (() => {
  const PATIENCE_MILLIS = 5000;
  /** A node reads a request line of 4,096 bytes. */
  const LONGEST_QUERY = 4000;

  /** The node answered, and said no. Any other failure means that it did not answer. */
  class Refusal extends Error {
    constructor(status, message) {
      super(message);
      this.status = status;
      this.endsLogin = status === 401 || status === 403;
    }
  }

  async function get(path, parameters = {}) {
    // Not relative to the page's address, which may hold a login that fetch would refuse.
    const url = new URL(path, location.origin);
    url.search = new URLSearchParams(parameters);
    if (url.search.length > LONGEST_QUERY) throw new Refusal(414, 'it is too long to be looked up here');
    const response = await fetch(url, { cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    const body = await response.json();
    if (!response.ok) throw new Refusal(response.status, body.message);
    return body;
  }

  /** All that the page shows but a key. Tokens and schema are taken from the previous view while the epoch stands. */
  async function view(previous, wantedKeyspace) {
    const [node, plain, storage, { repairs }] =
      await Promise.all(['/v1/node', '/v1/ring', '/v1/compactions', '/v1/repair'].map((path) => get(path)));
    const version = `${plain.clusterId} ${plain.epoch.generation}.${plain.epoch.number}`;
    const [{ tokens }, { keyspaces }] = previous?.version === version
      ? [previous, previous]
      : await Promise.all([get('/v1/tokens'), get('/v1/keyspaces')]);
    const keyspace = keyspaces.find(({ name }) => name === wantedKeyspace)?.name;
    const ring = keyspace ? await get('/v1/ring', { keyspace }) : plain;
    return { at: new Date(), version, node, ring, storage, repairs, tokens, keyspaces, keyspace };
  }

  const availability = (keyspace, table, key) => get('/v1/availability', { keyspace, table, key });

  return { Refusal, view, availability };
})();
