// What is in progress: the cluster's move of data, and the repair, compactions and index builds of this node.
'use strict';

const Operations = (() => {
  const { html, show } = Dom;
  const { address, badge, bytes, list, name } = Words;
  const STEPS = {
    MERGING: 'step 1 of 3, making the old replicas equal',
    COPYING: 'step 2 of 3, copying to the new replicas',
    SWITCHING: 'step 3 of 3, switching reads over',
  };
  const CAUSES = { JOINING: 'Joining', LEAVING: 'Leaving', LOST: 'Making up for', WAITING: 'Waiting to join' };

  const detail = (...words) => html('p', { class: 'quiet' }, words);

  const obstacle = (words) => words && html('p', {}, badge('warn', name(words)));

  /** A total is an estimate, and may be overtaken. */
  const progress = (label, done, total) => html('label', { class: 'progress quiet' },
    html('span', {}, label, `${bytes(done)} of ${bytes(Math.max(done, total))}`),
    html('progress', { value: done, max: Math.max(1, done, total) }));

  const item = (title, ...details) => html('li', {}, html('strong', {}, badge('busy', title)), details);

  function membership({ members }) {
    return Object.entries(CAUSES).flatMap(([state, words]) => {
      const concerned = members.filter((member) => member.state === state);
      return concerned.length > 0 ? [detail(`${words}: `, list(concerned.map(address)))] : [];
    });
  }

  function moving(ring) {
    const { move, members } = ring;
    const causes = membership(ring);
    if (!move) return causes.length > 0 && item('Changing the members', causes);
    const receiver = (hostId) => address(members.find((member) => member.hostId === hostId) ?? { hostId });
    return item(`Moving data: ${STEPS[move.step]}`,
      causes,
      move.keyspaces.length > 0 && detail('New replication for ', list(move.keyspaces.map(name))),
      move.transfers.map((each) => progress(`To ${receiver(each.hostId)}: `, each.copiedBytes, each.totalBytes)),
      obstacle(move.obstacle));
  }

  function render({ ring, repairs, storage }) {
    const items = [
      moving(ring),
      repairs.map((each) => item(['Repairing ', name(`${each.keyspace}.${each.table}`)],
        progress('', each.comparedBytes, each.totalBytes), obstacle(each.obstacle))),
      storage.compactions.map((each) => item(['Compacting ', name(`${each.keyspace}.${each.table}`)],
        progress('', each.completedBytes, each.totalBytes))),
      storage.indexBuilds.map((each) => item(['Building the index ', name(`${each.keyspace}.${each.index}`)],
        progress('', each.completedBytes, each.totalBytes))),
      storage.mostWriteBytesPerSecond && html('li', {},
        badge('warn', `Writes are slowed to ${bytes(storage.mostWriteBytesPerSecond)} a second, so that compaction can catch up`)),
    ].flat().filter(Boolean);
    show('operations', items.length > 0
      ? html('ul', {}, items)
      : detail('No data is moving, and this node is not repairing, compacting or building an index.'));
  }

  return { render };
})();
