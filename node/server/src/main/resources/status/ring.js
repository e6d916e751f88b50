// Draws one datacenter's tokens as a ring, clockwise from the lowest at the top. An arc is the range that ends at a token.
'use strict';

const Ring = (() => {
  const { svg } = Dom;
  /** Up to so many members have a colour each, and their number beside their arcs. */
  const MOST_TOLD_APART = 6;
  const RADIUS = 84;
  // Lengths along the ring are in turns.
  const GAP = 0.002;
  const THINNEST_MARKED = 0.005;
  const ROOM_FOR_A_NUMBER = 0.017;

  const turnOf = (token) => Number(token) / 2 ** 64 + 0.5;

  const pointAt = (turn, radius) =>
    [Math.sin(2 * Math.PI * turn), -Math.cos(2 * Math.PI * turn)].map((part) => (radius * part).toFixed(2));

  function rangesByMember(members, tokens) {
    const ranges = new Map(members.map((member) => [member.hostId, []]));
    const local = tokens.filter(({ hostId }) => ranges.has(hostId));
    local.forEach(({ token, hostId }, index) => {
      const start = turnOf(local.at(index - 1).token) - (index === 0 ? 1 : 0);
      const width = turnOf(token) - start;
      ranges.get(hostId).push({ middle: start + width / 2, width });
    });
    return ranges;
  }

  function arc({ middle, width }, least) {
    const drawn = Math.max(least, width - Math.min(GAP, width / 4));
    const [from, to] = [middle - drawn / 2, middle + drawn / 2].map((turn) => pointAt(turn, RADIUS));
    return `M${from}A${RADIUS},${RADIUS} 0 ${drawn > 0.5 ? 1 : 0} 1 ${to}`;
  }

  function arcs(member, ranges, singled, numbered) {
    const marked = !member.up || member === singled;
    const look = ['arcs', member.colour, !member.up && 'down', member === singled && 'singled'].filter(Boolean).join(' ');
    const numbers = ranges.filter(({ width }) => numbered && width >= ROOM_FOR_A_NUMBER).map(({ middle }) => {
      const [x, y] = pointAt(middle, RADIUS + 23);
      return svg('text', { x, y }, member.number);
    });
    return svg('g', { class: look, 'data-member': member.hostId },
      svg('path', { d: ranges.map((range) => arc(range, marked ? THINNEST_MARKED : 0)).join('') }), numbers);
  }

  function pointer(token) {
    const turn = turnOf(token);
    const corners = [pointAt(turn, RADIUS - 11), pointAt(turn - 0.016, RADIUS - 25), pointAt(turn + 0.016, RADIUS - 25)];
    return svg('polygon', { class: 'pointer', points: corners.join(' ') });
  }

  function centre(members, singled) {
    const [figure, caption] = singled
      ? [Words.percent(singled.share), `owned by no. ${singled.number}`]
      : [`${members.filter((member) => member.up).length} of ${members.length}`, 'up'];
    return [svg('text', { class: 'figure', y: -5 }, figure), svg('text', { class: 'caption', y: 16 }, caption)];
  }

  /** `singled` is the member to set off from the rest and `token` that of the typed key, if there are any. */
  function draw(members, tokens, singled, token) {
    const ranges = rangesByMember(members, tokens);
    const numbered = members.length > 1 && members.length <= MOST_TOLD_APART;
    const upFirst = [...members].sort((a, b) => b.up - a.up);
    const label = `The token ring of ${Words.count(members.length, 'member')}. The table that follows gives their shares.`;
    return svg('svg', { class: singled ? 'ring singling' : 'ring', viewBox: '-116 -116 232 232', role: 'img', 'aria-label': label },
      members.every((member) => ranges.get(member.hostId).length === 0) && svg('circle', { r: RADIUS }),
      upFirst.map((member) => arcs(member, ranges.get(member.hostId), singled, numbered)),
      centre(members, singled),
      token && pointer(token));
  }

  const colour = (index, members) => (members > MOST_TOLD_APART ? `shade-${index % 2}` : `colour-${index}`);

  return { colour, draw };
})();
