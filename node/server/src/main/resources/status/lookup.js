// A typed key: its replicas, and the consistency levels that can be met. The node decides those, and this only words them.
'use strict';

const Lookup = (() => {
  const { html, offer, show } = Dom;
  const { address, badge, count, list, name, order } = Words;
  const MOST_NAMED = 3;
  const EXAMPLES = {
    blob: '0xcafe',
    boolean: 'true',
    date: '2026-08-01',
    inet: '192.0.2.1',
    time: '10:00:00',
    timestamp: '2026-08-01 10:00:00Z',
    timeuuid: '50554d6e-29bb-11e5-b345-feff819cdc9f',
    uuid: '123e4567-e89b-42d3-a456-426614174000',
  };
  const tableField = document.getElementById('table');
  const keyField = document.getElementById('key');

  const tablesOf = (view) => view.keyspaces.flatMap((keyspace) =>
    keyspace.tables.map((table) => ({ keyspace, table, label: `${keyspace.name}.${table.name}` })));

  const chosenIn = (view) => tablesOf(view).find(({ label }) => label === tableField.value);

  /** Gives `{ found }`, `{ problem }` with the node's reason, or neither while nothing is typed. */
  async function ask(view) {
    const chosen = chosenIn(view);
    if (!chosen || keyField.value === '') return {};
    try {
      return { found: await Api.availability(chosen.keyspace.name, chosen.table.name, keyField.value) };
    } catch (failure) {
      if (failure instanceof Api.Refusal && !failure.endsLogin) return { problem: failure.message };
      throw failure;
    }
  }

  function hint(chosen) {
    if (!chosen) return 'There is no table yet. Create one, and it appears here.';
    const columns = chosen.table.partitionKey;
    const examples = [...new Set(columns.map(({ type }) => type))].filter((type) => Object.hasOwn(EXAMPLES, type));
    return [
      'Type ', list(columns.map((column) => [name(column.name), ' (', name(column.type), ')'])), ' without quotes',
      columns.length > 1 ? ', with colons between the parts and \\: for a colon within one.' : '.',
      examples.map((type) => [` A ${type} looks like `, html('span', { class: 'whole' }, EXAMPLES[type]), '.']),
    ];
  }

  const isMet = ({ read, write }) => write.available && (read?.available ?? true);

  function verdict({ levels }) {
    const unmet = levels.filter((level) => !isMet(level)).map((level) => level.name);
    const which = unmet.length > MOST_NAMED
      ? `${unmet.length} of ${levels.length} levels`
      : `The level${unmet.length > 1 ? 's' : ''} ${unmet.join(', ')}`;
    return html('p', {}, html('strong', {}, unmet.length > 0
      ? badge('bad', `${which} cannot be met`)
      : badge('good', 'Every level can be met')));
  }

  function replicas({ ring }, found) {
    const known = found.replicas.map((replica) => ({ ...ring.members.find(({ hostId }) => hostId === replica.hostId), ...replica }));
    const datacenters = [...new Set(known.map((replica) => replica.datacenter ?? ''))].sort(order);
    const chip = (replica) => badge(replica.up ? 'good' : 'bad', address(replica),
      replica.up ? html('span', { class: 'unseen' }, ' up') : ' down', !replica.servesReads && ' (writes only)');
    return html('dl', { class: 'replicas' }, datacenters.map((datacenter) => [
      html('dt', {}, name(datacenter)),
      html('dd', {}, known.filter((replica) => (replica.datacenter ?? '') === datacenter)
        .sort((a, b) => order(address(a), address(b))).map(chip)),
    ]));
  }

  function needs(level) {
    if (!level.read) return 'a replica, or else a hint';
    return level.write.needs.map(({ datacenter, required, alive }) => html('div', { class: alive < required && 'short' },
      required, datacenter !== undefined && [' in ', name(datacenter)], ' ', html('span', { class: 'whole' }, `(${alive} up)`)));
  }

  function levels(found) {
    const answer = (verdict) => html('td', {},
      verdict ? badge(...(verdict.available ? ['good', 'Yes'] : ['bad', 'No'])) : html('span', { class: 'quiet' }, 'n/a'));
    return html('table', { class: 'levels' },
      html('thead', {}, html('tr', {}, ['Level', 'Read', 'Write', 'Needs'].map((words) => html('th', { scope: 'col' }, words)))),
      html('tbody', {}, found.levels.map((level) => html('tr', { class: !isMet(level) && 'unmet' },
        html('th', { scope: 'row' }, level.name), answer(level.read), answer(level.write),
        html('td', { class: 'quiet' }, needs(level))))));
  }

  function details(view, found) {
    return [
      html('h3', {}, count(found.replicas.length, 'replica'), ' ', html('span', { class: 'quiet' }, `of token ${found.token}`)),
      replicas(view, found),
      levels(found),
      found.replicas.some((replica) => !replica.servesReads) && html('p', { class: 'quiet' },
        'The key is moving, so a level is counted among its old replicas and again among its new.'),
      html('p', { class: 'quiet' }, 'With this node as the coordinator, so LOCAL means ', name(found.datacenter), '.'),
    ];
  }

  function render(view, { found, problem }) {
    offer(tableField, tablesOf(view).map(({ label }) => [label, label]));
    const chosen = chosenIn(view);
    tableField.disabled = keyField.disabled = !chosen;
    keyField.setAttribute('aria-invalid', Boolean(problem));
    show('key-hint', hint(chosen));
    show('key-verdict', found && verdict(found),
      problem && html('p', {}, badge('warn', 'This key cannot be used: ', name(problem), '.')));
    show('key-details', found && details(view, found));
  }

  return { ask, render, fields: [tableField, keyField] };
})();
