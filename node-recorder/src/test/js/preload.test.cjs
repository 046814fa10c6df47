'use strict';
const globals = Object.getOwnPropertyNames(globalThis);
const assert = require('assert/strict');
const { test } = require('node:test');

const preload = (name) => require(`../../main/resources/dev/loopspec/internal/recorder/schedules/${name}.cjs`);
const known = preload('known');
const unmentioned = (names, { controlled, others }) =>
  names.filter((name) => !controlled.has(name) && !others.has(name));

test('the table mentions every type of async resource', () => {
  assert.deepEqual(unmentioned(Object.keys(require('async_hooks').asyncWrapProviders), known.RESOURCES), []);
});

test('the table mentions every global', () => {
  assert.deepEqual(unmentioned(globals, known.GLOBALS), []);
});

test('the table mentions every module', () => {
  assert.deepEqual(
    unmentioned(
      require('module').builtinModules.map((name) => name.replace('node:', '')),
      known.MODULES,
    ),
    [],
  );
});

test('every operation of the fs binding has its effects listed', () => {
  const operations = Object.keys(process.binding('fs')).filter(
    (name) => /^[a-z]|Job$/.test(name) && typeof process.binding('fs')[name] === 'function',
  );
  assert.deepEqual(
    operations.filter((name) => !preload('file-operations').usesOf(name, [])),
    [],
  );
});

test('a command line is harmless only if no part of it can change a file', () => {
  const isHarmless = (line) => preload('guard-commands').isHarmless('/bin/sh', ['-c', line]);
  for (const line of [
    'sleep 0.1; echo "a > b" >&2',
    'cat a | wc -l 2>/dev/null',
    `"${process.execPath}" -e 'f(() => 1)'`,
  ]) {
    assert.ok(isHarmless(line), line);
  }
  for (const line of [
    'echo a > b',
    'true && rm a',
    'echo $(rm a)',
    'echo "`rm a`"',
    'echo a >/dev/null.log',
    '"rm" a',
    'X=1 rm a',
    './echo',
    'echo a >&1x',
  ]) {
    assert.ok(!isHarmless(line), line);
  }
});
