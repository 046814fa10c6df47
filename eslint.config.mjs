import js from '@eslint/js';
import globals from 'globals';

export default [
  // Fixtures and reproductions are data: scripts as people write them, tied to their recordings.
  { ignores: ['**/target/', '.runtimes/', 'fixtures/src/main/resources/', 'docs/scoreboard/', 'cli/src/test/resources/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['system-tests/src/test/browser/**', 'conformance-tests/src/main/resources/**'], languageOptions: { globals: globals.browser } },
];
