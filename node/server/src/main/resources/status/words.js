// How figures, names and states are put. Each state has a sign and a word, so that colour is never all there is.
'use strict';

const Words = (() => {
  const { html } = Dom;
  const SIGNS = { good: '✓', bad: '✕', busy: '↻', warn: '!' };
  const STATES = { WAITING: 'Waiting', JOINING: 'Joining', LEAVING: 'Leaving' };
  const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

  /** A user's name for something. It is isolated, so that right-to-left characters cannot reorder the text around it. */
  const name = (text) => html('bdi', {}, text);

  const badge = (tone, ...words) =>
    html('span', { class: `badge ${tone}` }, html('span', { class: 'sign', 'aria-hidden': 'true' }, SIGNS[tone]), html('span', {}, words));

  function health({ state, up }) {
    if (state === 'LOST') return badge('bad', 'Lost');
    const passing = STATES[state];
    if (!up) return badge('bad', passing ? `Down, ${passing.toLowerCase()}` : 'Down');
    return passing ? badge('busy', passing) : badge('good', 'Up');
  }

  function bytes(amount) {
    const unit = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, amount)) / 10));
    return `${(amount / 1024 ** unit).toFixed(unit ? 1 : 0)} ${UNITS[unit]}`;
  }

  return {
    name,
    badge,
    health,
    bytes,
    address: (member) => member.address ?? member.hostId.slice(0, 8),
    percent: (share) => `${(100 * share).toFixed(1)}%`,
    count: (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`,
    list: (items) => items.map((item, index) => [index > 0 && ', ', item]),
    order: new Intl.Collator('en', { numeric: true }).compare,
  };
})();
