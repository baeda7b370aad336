// npm run pages -- [--seed TEXT] [--refusals] [FOLDER]...
// Holds what Jurat proves of real and of generated pages against what Chromium finds in them.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { targetDir } from '../../scripts/lib/artifacts.ts';
import { main, run, SetupError } from '../../scripts/lib/run.ts';
import { type Page, type Question, type Reader, startReader } from './browser.ts';
import { arbitraryQuestion, generatedPage } from './generated.ts';
import { documentationFolders, installedPages } from './installed.ts';
import { pick } from './picker.ts';
import { Random } from './random.ts';
import { isDifferent, isProven, type Outcome, report } from './report.ts';

const [REAL_PAGES, GENERATED_PAGES, PICKS_A_PAGE] = [60, 150, 10];
/** The share of a picker's selectors that must be proven on real pages. */
const BAR = 0.95;

function selectorOf({ css, attribute, counts }: Question): string {
  return counts ? `count(css:${css})` : `css:${css}${attribute ? `@${attribute}` : ''}`;
}

/** Asks both about the page that the reader has open. */
async function compare(reader: Reader, page: Page, questions: Question[]): Promise<Outcome[]> {
  const [expected, selectors] = [await reader.answers(questions), questions.map(selectorOf)];
  const body = page.body.toString('base64');
  const input = JSON.stringify({ content_type: page.contentType, body, selectors });
  const program = join(targetDir, 'debug/examples/values');
  const results = JSON.parse(execFileSync(program, { input, encoding: 'utf8' }));
  return selectors.map((selector, at) => ({
    page,
    selector,
    expected: expected[at],
    ...results[at],
  }));
}

/** The comparison means nothing unless the page is parsed as with scripts on, and none of them runs. */
async function checkReader(reader: Reader): Promise<void> {
  const body = Buffer.from('<p><noscript><b></b></noscript><script>document.write("<b>")</script>');
  await reader.open({ source: '', name: '', body, contentType: 'text/html' });
  const counts = await reader.answers(['p', 'b'].map((css) => ({ css, counts: true })));
  if (counts.join() !== '1,0') throw new SetupError('This Chromium does not read pages as needed.');
}

await main(async () => {
  const { values: options, positionals } = parseArgs({
    options: { seed: { type: 'string', default: '1' }, refusals: { type: 'boolean' } },
    allowPositionals: true,
  });
  const folders = positionals.length ? positionals : documentationFolders();
  const pages = installedPages(folders, REAL_PAGES, new Random(options.seed));
  if (!pages.length) throw new SetupError('No manual in HTML was found. Name a folder with one.');
  await run('cargo', ['build', '--locked', '--workspace', '--example', 'values']);

  const [reader, real, generated] = [await startReader(), [] as Outcome[], [] as Outcome[]];
  try {
    await checkReader(reader);
    for (const [number, page] of pages.entries()) {
      await reader.open(page);
      const picked = await pick(reader, PICKS_A_PAGE, new Random(`${options.seed} real ${number}`));
      real.push(...(await compare(reader, page, picked)));
    }
    for (let number = 0; number < GENERATED_PAGES; number++) {
      const random = new Random(`${options.seed} generated ${number}`);
      const page = generatedPage(number, random);
      await reader.open(page);
      const arbitrary = Array.from({ length: 40 }, () => arbitraryQuestion(random));
      const questions = [...(await pick(reader, PICKS_A_PAGE, random)), ...arbitrary];
      generated.push(...(await compare(reader, page, questions)));
    }
  } finally {
    await reader.close();
  }

  console.log(`Chromium ${reader.version}, seed ${options.seed}`);
  report('Real pages', real, options.refusals);
  // Where the browser finds nothing, a refusal is the right answer.
  const answerable = generated.filter((it) => it.expected !== null || isProven(it));
  report('Generated pages', answerable, options.refusals);
  if ([...real, ...generated].some(isDifferent)) throw new SetupError('Some values differ.');
  if (real.filter(isProven).length < BAR * real.length) {
    throw new SetupError(`Fewer than ${100 * BAR}% were proven on real pages.`);
  }
});
