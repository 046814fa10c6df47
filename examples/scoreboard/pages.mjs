// Renders the scoreboard, which shows how closely other loops and runtimes follow Node's order, as Markdown pages.
import { PLAIN_RUNS } from './measure.mjs';

/** @typedef {import('./subjects.mjs').Subject & import('./measure.mjs').Result} Entry */
/** @typedef {import('./measure.mjs').Finding} Finding */

/** @type {Record<string, string>} */
const SIGNS = { held: '✓', broken: '✗', differs: '≠', inconclusive: '?', unsupported: '·' };
const STATUSES = Object.keys(SIGNS);
const MOST_LINES = 20;
const MOST_STACK_LINES = 4;
const NO_PROMISE =
  "Netty, Vert.x, ActiveJ and the JDK's executor never promised Node's order, and GJS, Rhino and HtmlUnit do not claim to be Node. " +
  'So a broken rule there need not be a bug. It shows what code that is ported from Node would run into.';

/** @param {string[]} head @param {(string | number)[][]} rows */
function table(head, rows) {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** @param {...string} blocks */
function page(...blocks) {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** The anchor that GitHub gives a heading. @param {string} rule */
function anchor(rule) {
  return rule.replace('.', '');
}

/** @param {Entry[]} entries */
function counts(entries) {
  return table(
    ['loop or runtime', 'version', ...STATUSES],
    entries.map(({ id, name, version, rules }) => [
      `[${name}](scoreboard/${id}.md)`,
      version,
      ...STATUSES.map((status) => rules.filter((rule) => rule.status === status).length),
    ]),
  );
}

/** @param {Entry[]} entries */
export function summary(entries) {
  return page(
    `The kit has been run on ${entries.length} other loops, engines and runtimes, among them Bun, Deno, GraalJS, Netty and Vert.x.\n` +
      'The [scoreboard](docs/scoreboard.md) shows which rules each of them keeps, with a reproduction of every difference.',
  );
}

/** @param {Entry[]} entries */
export function overview(entries) {
  /** @param {Entry} entry @param {Finding} rule */
  const cell = ({ id }, { id: rule, status, failure }) =>
    failure ? `[${SIGNS[status]}](scoreboard/${id}.md#${anchor(rule)})` : SIGNS[status];
  const machines = [...new Set(entries.map((entry) => entry.machine))].join(' and ');
  return page(
    '# Scoreboard',
    "This page shows how closely other event loops, engines and runtimes follow Node's order. Each row is the result of " +
      '`loopspec check` with default settings, so you can repeat it. For example, this gives the row for Deno:',
    '    ./loopspec check --runtime "deno run -A"',
    `\`scripts/scoreboard\` runs all the checks and writes this page. These results are from ${machines}.`,
    NO_PROMISE,
    counts(entries),
    '## Rule by rule',
    `${STATUSES.map((status) => `${SIGNS[status]} ${status}`).join(', ')}. Each ✗ and ≠ links to the shortest reproduction that the kit found.`,
    table(
      ['rule', ...entries.map((entry) => entry.name)],
      entries[0].rules.map(({ id, level }, index) => [
        `[${id}](../spec/SPEC.md#${anchor(id)})${level === 'MUST' ? '' : ` (${level})`}`,
        ...entries.map((entry) => cell(entry, entry.rules[index])),
      ]),
    ),
    '## How the calls were mapped',
    "The runtimes run Node's own calls. A Java loop or an embedded engine needs an adapter that maps those calls onto its own. " +
      'The adapters are ours, and a different mapping would give different results. An adapter adds no queue and never corrects the order. ' +
      'A call that it does not map counts as unsupported. The row for Javet combines two checks, one with error handlers and one without.',
    table(
      ['adapter', 'mapping'],
      entries.flatMap(({ name, adapter, mapping }) => (mapping ? [[`[${name}](../${adapter})`, mapping]] : [])),
    ),
    '## Limits',
    [
      '- One mistake can break several rules, so the counts are not counts of bugs.',
      '- A fault that needs a pause at just the right moment is not found in every run, so your own count may differ by one or two.',
      '- The kit produces pending callbacks with a connect that fails at once, and close callbacks by closing a MessagePort. A runtime may order its other pending and close callbacks differently.',
    ].join('\n'),
  );
}

/** @param {string[]} lines */
function printed(lines) {
  const shown = lines.slice(0, MOST_LINES).join(', ') + (lines.length > MOST_LINES ? ', ...' : '');
  return shown ? `\`${shown}\`` : 'nothing';
}

/** @param {string} name @param {import('./measure.mjs').Failure} failure */
function outputs(name, { node, got, alone }) {
  if (!alone) {
    return table(
      ['on', 'it prints'],
      [
        ['Node', node.slice(0, 3).map(printed).join(' or ')],
        [name, printed(got)],
      ],
    );
  }
  /** @param {string} on @param {import('./measure.mjs').Tally[]} tallies */
  const rows = (on, tallies) =>
    tallies.map(({ output, count }) => [on, printed(output.split(', ')), `${count} of ${PLAIN_RUNS}`]);
  const shows = alone.subject.some(({ output }) => !alone.node.some((other) => other.output === output));
  return page(
    table(['run directly on', 'it prints', 'runs'], [...rows('Node 24', alone.node), ...rows(name, alone.subject)]),
    shows
      ? ''
      : `**Not confirmed by these runs.** The difference may need a pause, may show only in the timing, or may be a side effect of another broken rule. The kit's run printed ${printed(got)}.`,
  ).trim();
}

/**
 * Quotes what the script and its output do not show, such as an exception or how rarely the failure happened.
 * @param {import('./measure.mjs').Failure} failure
 */
function circumstances({ remarks, ending }) {
  const lines = [...remarks, ...ending.split('\n').slice(0, MOST_STACK_LINES)].filter(Boolean);
  return lines.length ? `The kit's report adds:\n\n${lines.join('\n').replace(/^/gm, '    ')}` : '';
}

/** @param {Entry} entry */
export function reproductions({ name, version, scenarios, rules, mapping, adapter }) {
  const title = `${name.replace(/ \d+$/, '')} ${version}`;
  const sections = rules.flatMap(({ id, status, followsFrom, failure }) =>
    failure
      ? [
          `## ${id}`,
          `[The rule](../../spec/SPEC.md#${anchor(id)}) ${status === 'broken' ? 'is broken' : 'differs'}: ${failure.what}.` +
            (followsFrom
              ? ` This seems to come from the same mistake as [${followsFrom}](#${anchor(followsFrom)}).`
              : ''),
          `\`\`\`js\n${failure.script.trim()}\n\`\`\``,
          outputs(name, failure),
          circumstances(failure),
        ]
      : [],
  );
  return page(
    `# ${title}`,
    `The check ran ${scenarios} test programs, and found ${sections.length ? 'these differences' : 'no difference'} from Node. See also the [scoreboard](../scoreboard.md).`,
    mapping
      ? `The scripts are written for Node, and [the adapter](../../${adapter}) makes the equivalent calls. ${mapping}`
      : '',
    ...sections,
  );
}
