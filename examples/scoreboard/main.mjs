// Checks the loops and runtimes (the "subjects") that are named on the command line, or all of them if none is named.
// Then rewrites the scoreboard pages. Run by scripts/scoreboard.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { FOLDER, measure } from './measure.mjs';
import { overview, reproductions, summary } from './pages.mjs';
import { SUBJECTS } from './subjects.mjs';

const REGION = /(?<=<!-- scoreboard -->\n)[^]*(?=<!-- \/scoreboard -->)/;

const named = process.argv.slice(2);
const ids = SUBJECTS.map((subject) => subject.id);
const readme = readFileSync('README.md', 'utf8');
if (!REGION.test(readme)) throw new Error('README.md has no scoreboard markers');
if (!named.every((id) => ids.includes(id))) {
  console.error(`scoreboard: choose from ${ids.join(', ')}`);
  process.exit(2);
}

mkdirSync(FOLDER, { recursive: true });
const entries = SUBJECTS.map((subject) => {
  const file = `${FOLDER}/${subject.id}.json`;
  if (named.length === 0 || named.includes(subject.id) || !existsSync(file)) {
    console.error(`Checking ${subject.name}`);
    writeFileSync(file, JSON.stringify(measure(subject)));
  }
  return { ...subject, ...JSON.parse(readFileSync(file, 'utf8')) };
});

mkdirSync('docs/scoreboard', { recursive: true });
entries.forEach((entry) => writeFileSync(`docs/scoreboard/${entry.id}.md`, reproductions(entry)));
writeFileSync('docs/scoreboard.md', overview(entries));
writeFileSync(
  'README.md',
  readme.replace(REGION, () => summary(entries)),
);
