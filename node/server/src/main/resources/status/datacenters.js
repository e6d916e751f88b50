// A card for each datacenter: its ring beside its members. Pointing at a member, or focusing it, singles out its ranges.
'use strict';

const Datacenters = (() => {
  const { html, show } = Dom;
  const { address, bytes, count, health, name, order, percent } = Words;
  const cards = document.getElementById('datacenters');

  let shown;
  let pointed;
  let focused;

  /** Numbered by address, so that a member keeps its number and colour when it goes down. */
  function numbered(members) {
    return [...members].sort((a, b) => order(address(a), address(b))).map((member, index) =>
      ({ ...member, number: index + 1, colour: Ring.colour(index, members.length) }));
  }

  const urgency = (member) => (member.up ? 0 : 2) + (member.state === 'NORMAL' ? 0 : 1);

  function row(member, isTabStop) {
    const { view, found } = shown;
    const notes = [
      member.hostId === view.node.hostId && 'this node',
      member.voter && 'voter',
      found?.replicas.some(({ hostId }) => hostId === member.hostId) && 'replica',
    ].filter(Boolean);
    return html('tr', { 'data-member': member.hostId, tabindex: isTabStop ? 0 : -1, title: `Host id ${member.hostId}` },
      html('th', { scope: 'row' }, html('div', { class: 'member' },
        html('span', { class: `number ${member.up ? member.colour : 'down'}` }, member.number),
        html('span', {}, address(member), html('small', {}, notes.join(' · '))))),
      html('td', {}, health(member)),
      html('td', { class: 'rack' }, name(member.rack)),
      html('td', { class: 'amount' }, percent(member.share),
        html('progress', { value: member.share,  'aria-hidden': 'true' })),
      html('td', { class: 'amount size' }, bytes(member.bytesOnDisk)));
  }

  function table(members) {
    const rows = [...members].sort((a, b) => urgency(b) - urgency(a));
    const tabStop = rows.find(({ hostId }) => hostId === focused) ?? rows[0];
    const heading = (words, look) => html('th', { scope: 'col', class: look }, words);
    return html('div', { class: 'members' }, html('table', {},
      html('thead', {}, html('tr', {},
        heading('Member'), heading('Health'), heading('Rack'), heading('Owns', 'amount'), heading('On disk', 'amount size'))),
      html('tbody', {}, rows.map((member) => row(member, member === tabStop)))));
  }

  function card(datacenter) {
    const { view, found } = shown;
    const members = numbered(view.ring.members.filter((member) => member.datacenter === datacenter));
    const singled = members.find(({ hostId }) => hostId === (pointed ?? focused));
    const racks = new Set(members.map((member) => member.rack)).size;
    return html('article', { class: 'card datacenter' },
      html('h3', {}, name(datacenter), ' ', html('span', { class: 'quiet' }, `${count(members.length, 'member')}, ${count(racks, 'rack')}`)),
      Ring.draw(members, view.tokens, singled, found?.token),
      table(members));
  }

  function redraw() {
    const names = [...new Set(shown.view.ring.members.map((member) => member.datacenter))].sort(order);
    show('datacenters', names.map(card), html('p', { class: 'quiet' },
      'An arc is a range of tokens, hatched if its owner is down. ',
      shown.found && 'The arrow is the key. ',
      'Point at a member, or use Tab and the arrow keys, to single it out.'));
  }

  /** `found` is the availability of the typed key, if there is one. */
  function render(view, found) {
    shown = { view, found };
    const followed = focused;
    redraw();
    // A member's row moves when its health changes, and the focus goes with it.
    if (followed) cards.querySelector(`tr[data-member="${CSS.escape(followed)}"]`)?.focus({ preventScroll: true });
  }

  const memberAt = (element) => element?.closest('[data-member]')?.dataset.member;

  function single(nowPointed, nowFocused) {
    if (nowPointed === pointed && nowFocused === focused) return;
    [pointed, focused] = [nowPointed, nowFocused];
    redraw();
  }

  function step(event) {
    const from = event.target.closest('tr');
    const to = from && {
      ArrowDown: from.nextElementSibling,
      ArrowUp: from.previousElementSibling,
      Home: from.parentElement.firstElementChild,
      End: from.parentElement.lastElementChild,
    }[event.key];
    if (!to) return;
    event.preventDefault();
    to.focus();
  }

  cards.addEventListener('pointerover', (event) => single(memberAt(event.target), focused));
  cards.addEventListener('pointerleave', () => single(undefined, focused));
  cards.addEventListener('focusin', (event) => single(undefined, memberAt(event.target)));
  cards.addEventListener('focusout', (event) => single(pointed, memberAt(event.relatedTarget)));
  cards.addEventListener('keydown', step);

  return { render };
})();
