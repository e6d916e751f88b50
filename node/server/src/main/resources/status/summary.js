// The top of the page: whose view this is, how the cluster is doing, and whether the node still answers.
'use strict';

const Summary = (() => {
  const { html, show } = Dom;
  const { badge, bytes, count, name } = Words;
  const NOT_SERVING = {
    STARTING: 'This node is starting',
    JOINING: 'This node is joining',
    DRAINED: 'This node is drained',
  };

  function headline(node, members) {
    if (node.state === 'LEFT') return ['warn', 'This node has left the cluster, and no longer follows it'];
    const down = members.filter((member) => !member.up).length;
    if (down > 0) return ['bad', `${down} of ${count(members.length, 'member')} ${down === 1 ? 'is' : 'are'} down`];
    return ['good', members.length === 1 ? 'The only member is up' : `All ${members.length} members are up`];
  }

  function quorum(members) {
    const voters = members.filter((member) => member.voter);
    const up = voters.filter((voter) => voter.up).length;
    const figures = `${up} of ${count(voters.length, 'voter')} up`;
    return up > voters.length / 2
      ? badge('good', `Metadata has its quorum: ${figures}`)
      : badge('bad', `Schema, roles and ring cannot change: ${figures}`);
  }

  function render({ at, node, ring }) {
    const self = ring.members.find((member) => member.hostId === node.hostId);
    const [tone, words] = headline(node, ring.members);
    const size = ring.members.reduce((sum, member) => sum + member.bytesOnDisk, 0);
    document.title = `${words} · ${ring.clusterName}`;
    show('identity',
      html('h1', {}, name(ring.clusterName)),
      html('p', { class: 'quiet' }, 'As seen by ', Words.address(self ?? node), ' in ', name(node.datacenter),
        ` · ${bytes(size)} on disk · Ringfort ${node.version}`));
    show('updated', `Updated ${at.toLocaleTimeString()}`);
    show('summary', html('div', { class: `card verdict ${tone}` },
      html('strong', {}, badge(tone, words)),
      NOT_SERVING[node.state] && badge('warn', `${NOT_SERVING[node.state]}, and takes no CQL`),
      ring.move && badge('busy', 'Data is moving'),
      node.state !== 'LEFT' && quorum(ring.members)));
  }

  function cause(failure) {
    if (!(failure instanceof Api.Refusal)) return [`Lost contact with the node at ${location.host}.`, 'Trying again.'];
    if (failure.endsLogin) return ['The node no longer accepts this login.', 'Reload the page to log in again.'];
    return [['The node says: ', name(failure.message), '.'], 'Trying again.'];
  }

  /** Says why the view, if there is one, is no longer current. Without a failure it takes that back. */
  function renderTrouble(failure, view) {
    document.body.classList.toggle('stale', Boolean(failure));
    if (!failure) return show('trouble');
    const [what, next] = cause(failure);
    document.title = 'Not current · Ringfort status';
    show('trouble', html('p', { class: 'notice' }, badge('warn',
      html('strong', {}, what), view && ` What follows is from ${view.at.toLocaleTimeString()}.`, ` ${next}`)));
  }

  return { render, renderTrouble };
})();
