// npm run apps -- [--browser NAME]... [--app NAME]... [--only PATTERN] [--review] [--save FOLDER] [--built]
// Clicks the listed values in real applications, proves each, and says which proofs are right.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildExtension, buildPackage, buildPrograms } from '../../scripts/lib/artifacts.ts';
import { main, SetupError } from '../../scripts/lib/run.ts';
import { LAUNCHERS, useFastestMode } from '../support/either-browser.ts';
import { startVerifier } from '../support/programs.ts';
import { write } from './app.ts';
import { install } from './install.ts';
import { APPS, hostOf, startApps } from './start.ts';
import { type Outcome, tryValues } from './trial.ts';
import { VIEWS } from './values/index.ts';

/** The share of the values that must be proven. None may be wrong. */
const BAR = 0.95;

/** The keys of `table` that the user named, or else all. */
function chosen<K extends string>(table: Record<K, unknown>, names: string[] = []): K[] {
  const keys = Object.keys(table) as K[];
  const known = (name: string) => {
    const key = keys.find((it) => it.toLowerCase() === name.toLowerCase());
    if (!key) throw new SetupError(`There is no "${name}". Choose from: ${keys.join(', ')}.`);
    return key;
  };
  return names.length > 0 ? [...new Set(names.map(known))] : keys;
}

function describe(app: string, outcome: Outcome): string {
  const { name, verdict, shown, seconds, exchanges, refusal, questions } = outcome;
  const fields = exchanges.flatMap((it) => it.fields).map((it) => `${it.selector} = ${it.value}`);
  const details = [
    ...questions.map((it) => `asked: ${it}`),
    ...fields,
    ...(refusal ? [refusal] : []),
  ];
  const head = `${verdict.padEnd(7)} ${app}/${name} “${shown}” ${seconds.toFixed(0)} s`;
  return [head, ...details.map((it) => it.replace(/\s+/g, ' ').slice(0, 400))].join('\n        ');
}

function tally(outcomes: Outcome[]) {
  const count = (verdict: string) => outcomes.filter((it) => it.verdict === verdict).length;
  const asked = outcomes.filter((it) => it.questions.length > 0).length;
  return { right: count('right'), refused: count('refused'), wrong: count('wrong'), asked };
}

await main(async () => {
  const { values: options } = parseArgs({
    options: {
      browser: { type: 'string', multiple: true },
      app: { type: 'string', multiple: true },
      only: { type: 'string', default: '' },
      review: { type: 'boolean' },
      save: { type: 'string' },
      built: { type: 'boolean' },
    },
  });
  const [browsers, only] = [chosen(LAUNCHERS, options.browser), new RegExp(options.only)];
  const plan = chosen(APPS, options.app)
    .map((app) => {
      const views = VIEWS[app].map((view) => ({
        ...view,
        values: view.values.filter(({ name }) => only.test(`${app}/${name}`)),
      }));
      return { app, views: views.filter(({ values }) => values.length > 0) };
    })
    .filter(({ views }) => views.length > 0);
  if (plan.length === 0) throw new SetupError(`No value's name matches "${options.only}".`);

  await install();
  if (!options.built) {
    await buildPackage();
    await buildExtension(['chrome', 'firefox'], 'dev');
    await buildPrograms('dev');
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  const front = await startApps(plan.map(({ app }) => app));
  const verifier = await startVerifier(front);
  process.on('exit', () => void verifier.close());

  const table: Record<string, ReturnType<typeof tally>> = {};
  let isMet = true;
  for (const name of browsers) {
    console.log(`\n== ${name}`);
    const browser = await LAUNCHERS[name](front, verifier.url);
    await useFastestMode(browser);
    const rig = { browser, front, verifier, signs: !options.review };
    const all: Outcome[] = [];
    for (const { app, views } of plan) {
      const first = all.length;
      for await (const outcome of tryValues(rig, hostOf(app), APPS[app].login, views)) {
        all.push(outcome);
        console.log(describe(app, outcome));
        if (!options.save || outcome.verdict === 'right') continue;
        write(join(options.save, `${app}-${outcome.name}.json`), JSON.stringify(outcome, null, 1));
      }
      table[`${name}, ${app}`] = tally(all.slice(first));
    }
    await browser.close();
    const total = tally(all);
    table[name] = total;
    isMet &&= total.wrong === 0 && total.right >= BAR * all.length;
  }
  console.table(table);
  await verifier.close();
  front.close();
  if (!isMet) throw new SetupError(`A proof is wrong, or fewer than ${100 * BAR}% are right.`);
  process.exit(0);
});
