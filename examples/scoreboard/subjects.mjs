// The loops and runtimes on the scoreboard, and how to check each.
import { readFileSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { run } from './run.mjs';

/**
 * @typedef {object} Subject
 * @property {string} id names the subject's page, docs/scoreboard/ID.md
 * @property {string} name
 * @property {string[][]} checks the arguments for each run of `loopspec check`; the results are combined
 * @property {string} [version] if missing, the version is taken from the output of `loopspec check`
 * @property {string[]} [command] for a runtime, the command that runs a script
 * @property {string} [adapter] the adapter's source file
 * @property {string} [mapping] how Node's calls were mapped onto a Java loop
 */

/** The Node that each reproduction script is also run on, so that the page can show both outputs. */
export const NODE = ['.runtimes/node-24/bin/node'];

/** @param {string} id @param {string} name @param {string[]} command @returns {Subject} */
function runtime(id, name, command) {
  return { id, name, command, checks: [['--runtime', command.join(' ')]] };
}

/**
 * @param {{id: string, name: string, module?: string, classes: string[], jar?: string, isEngine?: boolean, mapping: string}} loop
 * @returns {Subject} a subject whose version is that of `jar`, or that of the JDK if no jar is given
 */
function adapter({ id, name, module = 'adapters/libraries', classes, jar, isEngine, mapping }) {
  const home = `examples/${module}`;
  const [group] = module.split('/');
  const jars = readFileSync(`${home}/target/classpath.txt`, 'utf8').trim().split(delimiter);
  const version = jar
    ? jars.map((file) => basename(file).match(`^${jar}-(\\d.*)\\.jar$`)?.[1]).find(Boolean)
    : run([process.env.JAVA_HOME ? `${process.env.JAVA_HOME}/bin/java` : 'java', '--version']).stdout.split(' ')[1];
  const classPath = [`${home}/target/classes`, ...jars].join(delimiter);
  return {
    id,
    name,
    version,
    mapping,
    adapter: `${home}/src/main/java/dev/loopspec/${group}/${classes[0].replace('.', '/')}.java`,
    checks: classes.map((one) => [
      isEngine ? '--engine' : '--loop',
      `dev.loopspec.${group}.${one}`,
      '--classpath',
      classPath,
    ]),
  };
}

export const SUBJECTS = [
  runtime('node-18', 'Node 18', ['.runtimes/node-18/bin/node']),
  runtime('node-10', 'Node 10', ['.runtimes/node-10/bin/node']),
  runtime('bun', 'Bun', ['.runtimes/others/node_modules/.bin/bun']),
  runtime('deno', 'Deno', ['.runtimes/others/node_modules/deno/deno', 'run', '-A']),
  { ...runtime('gjs', 'GJS', ['gjs']), version: run(['gjs', '--version']).stdout.trim().split(' ')[1] },
  adapter({
    id: 'graaljs',
    name: 'GraalJS, ours',
    module: 'engines',
    classes: ['GraalOnTheLoop'],
    jar: 'js-language',
    isEngine: true,
    mapping: 'GraalJS has no loop. This glue puts it on the reference loop, which also runs its promise jobs.',
  }),
  adapter({
    id: 'graaljs-obvious',
    name: 'GraalJS, obvious',
    module: 'engines',
    classes: ['ObviousGraal'],
    jar: 'js-language',
    isEngine: true,
    mapping: 'Timers, ticks and `queueMicrotask` go to the reference loop, and promises stay with the engine.',
  }),
  adapter({
    id: 'javet',
    name: 'Javet',
    classes: ['JavetLoop', 'JavetErrorsLoop'],
    jar: 'javet',
    mapping:
      "Each call is Node's own. The main script runs as a close callback, because Javet runs no timers phase before " +
      'its first turn. Unhandled errors and `process.exit` would end the JVM, and are left out.',
  }),
  adapter({
    id: 'javet-direct',
    name: 'Javet, direct',
    classes: ['JavetDirectLoop'],
    jar: 'javet',
    mapping:
      "Like Javet above, but the main script is called from Java, and Node's ticks and microtasks are run after it. That adds unref'd work and `beforeExit`. " +
      'Javet runs libuv one turn per call, and libuv runs its first timers phase only when the whole loop is run in one call.',
  }),
  adapter({
    id: 'trireme',
    name: 'Trireme',
    module: 'adapters/trireme',
    classes: ['trireme.TriremeLoop'],
    jar: 'trireme-core',
    mapping: 'Timers, immediates and ticks are those of its Node 0.12; I/O is `fs.stat`.',
  }),
  adapter({
    id: 'htmlunit',
    name: 'HtmlUnit',
    classes: ['HtmlUnitEngine'],
    jar: 'htmlunit',
    isEngine: true,
    mapping: 'Each script runs in a blank page, with the globals of that page.',
  }),
  adapter({
    id: 'rhino',
    name: 'Rhino',
    classes: ['RhinoEngine'],
    jar: 'rhino',
    isEngine: true,
    mapping: "Each script runs with the engine's own promises, and the timeouts of its shell's `Timers`.",
  }),
  adapter({
    id: 'netty',
    name: 'Netty',
    classes: ['NettyLoop'],
    jar: 'netty-transport',
    mapping:
      'A timeout is `schedule`, an interval `scheduleAtFixedRate`, an immediate `executeAfterEventLoopIteration`; ' +
      'the main script, ticks and completed I/O are `execute`.',
  }),
  adapter({
    id: 'vertx',
    name: 'Vert.x',
    classes: ['VertxLoop'],
    jar: 'vertx-core',
    mapping:
      'A timeout is `setTimer` and an interval `setPeriodic`, in whole milliseconds and at least 1; ' +
      "the main script, ticks and immediates are `runOnContext`; I/O is its file system's `props`.",
  }),
  adapter({
    id: 'activej',
    name: 'ActiveJ',
    classes: ['ActiveJLoop'],
    jar: 'activej-eventloop',
    mapping:
      'A timeout is `delay`, an immediate `postNext`, a tick `postLast`, completed I/O `execute`; ' +
      'the main script is `post`.',
  }),
  adapter({
    id: 'jdk',
    name: 'JDK executor',
    classes: ['ExecutorLoop'],
    mapping:
      'On a `ScheduledThreadPoolExecutor` with one thread, a timeout is `schedule`, an interval `scheduleAtFixedRate`, ' +
      'an immediate `submit`; the main script and ticks are `execute`.',
  }),
];
