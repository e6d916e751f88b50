// Keeps the page current: asks the node every two seconds, and at once when a field changes.
'use strict';

(() => {
  const REFRESH_MILLIS = 2000;
  const TYPING_MILLIS = 200;
  const ownership = document.getElementById('ownership');

  let view;
  let timer;
  /** Counts the refreshes that were asked for, so that one which a later has overtaken shows nothing. */
  let latest = 0;

  function replication({ name, replication: factors }) {
    const copies = Object.values(factors).reduce((sum, factor) => sum + factor, 0);
    return [name, `${name} (${Words.count(copies, 'replica')})`];
  }

  function render(lookup) {
    document.querySelector('main').hidden = false;
    Dom.offer(ownership, [['', 'the token ring'], ...view.keyspaces.map(replication)]);
    Summary.render(view);
    Summary.renderTrouble();
    Datacenters.render(view, lookup.found);
    Operations.render(view);
    Lookup.render(view, lookup);
  }

  async function ask() {
    try {
      const next = await Api.view(view, ownership.value);
      return { next, lookup: await Lookup.ask(next) };
    } catch (failure) {
      return { failure };
    }
  }

  async function refresh() {
    const turn = latest;
    const { next, lookup, failure } = await ask();
    if (turn !== latest) return;
    // Asking on with a refused login would count against its role, and prompt again each time.
    if (!failure?.endsLogin) refreshIn(REFRESH_MILLIS);
    if (failure) {
      Summary.renderTrouble(failure, view);
      // What was found may be of another key than the field holds by now, and nobody knows what can be met.
      if (view) Lookup.render(view, {});
      if (view) Datacenters.render(view);
    } else {
      view = next;
      render(lookup);
    }
  }

  function refreshIn(millis) {
    latest++;
    clearTimeout(timer);
    timer = setTimeout(refresh, millis);
  }

  [ownership, ...Lookup.fields].forEach((field) => field.addEventListener('input', () => refreshIn(TYPING_MILLIS)));
  refreshIn(0);
})();
