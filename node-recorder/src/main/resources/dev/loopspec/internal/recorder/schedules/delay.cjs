// The preload of `loopspec flaky`. It is loaded into every Node process of a test command through NODE_OPTIONS. It logs
// each call that a slow machine could delay, and delays the calls that the file $LOOPSPEC_PLAN lists. It only ever adds
// real time, so whatever happens with this preload can also happen without it.
'use strict';
const { basename } = require('path');

const PACKAGE_MANAGER = /^(npm|npx|pnpm|pnpx|yarn|corepack)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

function watch() {
  const origins = require('./delay-origins.cjs');
  const runners = require('./delay-runners.cjs');
  if (!runners.watch()) return;
  const watchers = [
    runners,
    require('./delay-requests.cjs').watch(),
    require('./delay-sockets.cjs'),
    require('./delay-processes.cjs').watch(),
    require('./delay-stalls.cjs').watch(),
  ];
  origins.watch((type, resource) => watchers.forEach(({ created }) => created(type, resource)));
}

if (process.env.LOOPSPEC_PLAN && !PACKAGE_MANAGER.test(basename(process.argv[1] ?? ''))) watch();
