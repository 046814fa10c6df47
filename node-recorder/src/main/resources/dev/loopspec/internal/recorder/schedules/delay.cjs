// The preload of `loopspec flaky`. It reaches every Node process of a test command through NODE_OPTIONS, logs each
// place where a slow machine could hold the program up, and holds up the places that the plan names. It only ever adds
// real time, so whatever happens under it can happen in plain Node.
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
