// The loops and runtimes on the scoreboard, and how to check each.
import { readFileSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { run } from './run.mjs';

/**
 * @typedef {object} Subject
 * @property {string} id its page is docs/scoreboard/ID.md
 * @property {string} name
 * @property {string[][]} checks the arguments of each `loopspec check` that has a part in its verdict
 * @property {string} [version] a runtime tells its own
 * @property {string[]} [command] how a runtime runs a script
 * @property {string} [adapter] the adapter's source file
 * @property {string} [mapping] how Node's calls were mapped onto a Java loop
 */

/** The Node beside which reproductions are shown. */
export const NODE = ['.runtimes/node-24/bin/node'];

/** How many loops start side by side if each boots a JavaScript engine. */
const HEAVY = 4;

/** @param {string} id @param {string} name @param {string[]} command @returns {Subject} */
function runtime(id, name, command) {
  return { id, name, command, checks: [['--runtime', command.join(' ')]] };
}

/**
 * @param {{id: string, name: string, module?: string, classes: string[], jar?: string, parallelism?: number, mapping: string}} loop
 * @returns {Subject} with the version of its jar, or else of the JDK
 */
function adapter({ id, name, module = 'libraries', classes, jar, parallelism = 32, mapping }) {
  const home = `examples/adapters/${module}`;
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
    adapter: `${home}/src/main/java/dev/loopspec/adapters/${classes[0].replace('.', '/')}.java`,
    checks: classes.map((one) => ['--loop', `dev.loopspec.adapters.${one}`, '--classpath', classPath, '--parallelism', `${parallelism}`]),
  };
}

export const SUBJECTS = [
  runtime('node-18', 'Node 18', ['.runtimes/node-18/bin/node']),
  runtime('node-10', 'Node 10', ['.runtimes/node-10/bin/node']),
  runtime('bun', 'Bun', ['.runtimes/others/node_modules/.bin/bun']),
  runtime('deno', 'Deno', ['.runtimes/others/node_modules/deno/deno', 'run', '-A']),
  adapter({
    id: 'javet',
    name: 'Javet',
    classes: ['JavetLoop', 'JavetErrorsLoop'],
    jar: 'javet',
    parallelism: HEAVY,
    mapping:
      "Each call is Node's own. The main script runs as a close callback, because Javet makes no timers pass before " +
      "its first turn. Unhandled errors and `process.exit` would end the JVM, and are left out.",
  }),
  adapter({
    id: 'javet-direct',
    name: 'Javet, direct',
    classes: ['JavetDirectLoop'],
    jar: 'javet',
    parallelism: HEAVY,
    mapping:
      "The same with the main script called from Java, followed by Node's drain. That adds unref'd work and `beforeExit`. " +
      'Javet runs libuv one turn per call, and libuv makes its first timers pass only when it is run to the end.',
  }),
  adapter({
    id: 'trireme',
    name: 'Trireme',
    module: 'trireme',
    classes: ['trireme.TriremeLoop'],
    jar: 'trireme-core',
    parallelism: HEAVY,
    mapping: "Timers, immediates and ticks are those of its Node 0.12; I/O is `fs.stat`.",
  }),
  adapter({
    id: 'htmlunit',
    name: 'HtmlUnit',
    classes: ['HtmlUnitLoop'],
    jar: 'htmlunit',
    mapping: 'Timeouts, intervals and microtasks are those of a blank page. The main script runs as a timeout.',
  }),
  adapter({
    id: 'rhino',
    name: 'Rhino',
    classes: ['RhinoLoop'],
    jar: 'rhino',
    mapping: "Timeouts are those of the shell's `Timers`; a microtask is `Context.enqueueMicrotask`.",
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
      'the main script, ticks, immediates and completed I/O are `runOnContext`.',
  }),
  adapter({
    id: 'activej',
    name: 'ActiveJ',
    classes: ['ActiveJLoop'],
    jar: 'activej-eventloop',
    mapping:
      'A timeout is `delay`, an immediate `postNext`, a microtask `postLast`, completed I/O `execute`; ' +
      'the main script and ticks are `post`.',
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
