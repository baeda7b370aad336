// Values that the site sends in its markup.
import { type Case, cell, table } from './case.ts';

const ROWS = [
  ['2026-11-01', 'Rent', '$980.00'],
  ['2026-12-01', 'Rent', '$980.00'],
];
const at = (row: number, column: number) =>
  `css:#t > tbody > tr:nth-of-type(${row}) > td:nth-of-type(${column})`;
const alone = (shown: string) => ({ shown, click: '#v' });

export const IN_PAGES: Case[] = [
  {
    name: 'the second of two equal rents',
    shown: table(ROWS),
    click: cell(2, 3),
    fact: '>= 900',
    proves: ['T row 2 cell 3:', `${at(2, 3)} >= 900 as $1,234.56`, `${at(2, 1)} = 2026-12-01`],
  },
  {
    name: 'a row has arrived since the page loaded',
    shown: table(ROWS.toReversed()),
    sent: table([['2027-01-01', 'Rent', '$980.00'], ...ROWS.toReversed()]),
    click: cell(1, 3),
    proves: ['T row 2 cell 3:', `${at(2, 3)} = $980.00`, `${at(2, 1)} = 2026-12-01`],
  },
  {
    name: 'a script has wrapped and sorted a table',
    shown: `<div class="wrapper">${table(ROWS.toReversed())}</div>`,
    sent: table(ROWS),
    click: cell(2, 3),
    proves: ['T row 1 cell 3:', `${at(1, 3)} = $980.00`, `${at(1, 1)} = 2026-11-01`],
  },
  {
    name: 'the clicked row is gone',
    shown: table([['2026-10-01', 'Gift', '$980.00'], ...ROWS]),
    sent: table(ROWS),
    click: cell(1, 3),
    proves: [`asks: ${at(1, 3)}`],
  },
  {
    name: 'a minus in the next element',
    shown: '<p id="v"><span>420.10</span><span>-</span></p>',
    click: 'span:first-child',
    fact: '>= 400',
    proves: ['false_claim'],
  },
  {
    name: 'a minus in the next block',
    shown: '<div id="v" style="display:flex"><div>−</div><div>$420.10</div></div>',
    click: '#v > :last-child',
    fact: '<= -400',
    proves: ['V:', 'css:#v <= -400 as $1,234.56'],
  },
  {
    name: 'a minus in the next cell',
    shown: table([
      ['Fee', '420.10', '-'],
      ['Pay', '77.00', ''],
    ]),
    click: cell(1, 2),
    proves: ['T row 1 cell 2:', `${at(1, 2)} = 420.10`, `${at(1, 3)} = -`, `${at(1, 1)} = Fee`],
  },
  {
    name: 'no fact leaves out the next cell’s minus',
    shown: table([
      ['Fee', '420.10', '-'],
      ['Pay', '77.00', ''],
    ]),
    click: cell(1, 2),
    fact: '>= 400',
    proves: ['no fact'],
  },
  {
    name: 'a dash for an empty cell is no minus',
    shown: table([
      ['Pay', '420.10', '-'],
      ['Fee', '-', '77.00'],
    ]),
    click: cell(1, 2),
    fact: '>= 400',
    proves: ['T row 1 cell 2:', `${at(1, 2)} >= 400 as 1,234.56`, `${at(1, 1)} = Pay`],
  },
  {
    name: 'a minus that a style draws',
    ...alone('<style>#v::before{content:"-"}</style><p id="v">420.10</p>'),
    proves: ['asks: css:#v'],
  },
  {
    name: 'text split by tags',
    shown: '<p id="v">$<b>1,234</b><!-- -->.<i>50</i></p>',
    click: 'b',
    fact: '>= 1000',
    proves: ['V:', 'css:#v >= 1000 as $1,234.56'],
  },
  {
    name: 'a size in the next text',
    shown: '<p id="v"><b>27</b> million</p>',
    click: 'b',
    proves: ['V:', 'css:#v = 27 million'],
  },
  {
    name: 'raised cents',
    shown: '<p id="v">$10<sup>99</sup></p>',
    click: 'sup',
    fact: '<= 11',
    proves: ['V:', 'css:#v <= 11 as $1,234.56 with raised cents'],
  },
  {
    name: 'an amount in a sentence',
    ...alone('<p id="v">Your balance: $5.00 today</p>'),
    fact: '>= 5',
    proves: ['V:', 'css:#v text:balance: {} today >= 5 as $1,234.56'],
  },
  {
    name: 'a date in the site’s spelling',
    ...alone('<p id="v">Dec 3, 2026</p>'),
    fact: '>= 2026-12-01',
    proves: ['V:', 'css:#v >= "2026-12-01" as MMM D, YYYY'],
  },
  {
    name: 'a date that reads two ways',
    ...alone('<p id="v">04/03/2026</p>'),
    fact: '>= 2026-01-01',
    proves: ['asks: 2026-03-04', 'asks: 2026-04-03'],
  },
  {
    name: 'a number that reads two ways',
    ...alone('<p id="v">10.000 €</p>'),
    fact: '>= 5',
    proves: ['asks: 10', 'asks: 10000'],
  },
  {
    name: 'a date that a script has reworded',
    shown: '<time id="v" datetime="2026-12-03T10:00:00Z">last month</time>',
    sent: '<time id="v" datetime="2026-12-03T10:00:00Z">…</time>',
    click: '#v',
    proves: ['V:', 'css:#v@datetime = 2026-12-03T10:00:00Z'],
  },
  {
    name: 'an input',
    ...alone('<label>Mail <input id="v" value="zoe@uni.example"></label>'),
    proves: ['Mail:', 'css:#v@value = zoe@uni.example'],
  },
  {
    name: 'a list’s chosen option',
    ...alone('<label>Plan <select id="v"><option>Free<option selected>Gold</select></label>'),
    proves: ['Plan:', 'css:#v > option[selected] = Gold'],
  },
  {
    name: 'a text area',
    ...alone('<textarea id="v">Lives in Berlin</textarea>'),
    proves: ['V:', 'css:#v = Lives in Berlin'],
  },
  {
    name: 'an id that differs in each answer',
    shown: '<div id="sum"><b id="xKq">$5.00</b></div>',
    sent: '<div id="sum"><b id="aPz">$5.00</b></div>',
    click: 'b',
    proves: ['Sum:', 'css:#sum > b = $5.00'],
  },
  {
    name: 'markup that a call fetched',
    shown: '<div id="app"><div class="sum"><b id="v">$5.00</b></div></div>',
    calls: { '/part': '<div class="sum"><b id="v">$5.00</b></div>' },
    click: '#v',
    proves: ['V:', 'css:#v = $5.00'],
  },
  {
    name: 'the same text elsewhere in the page',
    shown: '<nav><a>Zoë Müller</a></nav><main><h2 id="v">Zoë Müller</h2></main>',
    sent: '<nav><a>Zoë Müller</a></nav><main></main>',
    click: '#v',
    proves: ['asks: css:body > nav > a'],
  },
  {
    name: 'a value that has changed',
    ...alone('<p id="v">$5.00</p>'),
    sent: '<p id="v">$6.00</p>',
    proves: ['refused: changed'],
  },
  {
    name: 'an element that cannot be proven',
    ...alone('<p id="a">a &lt; b</p><p id="v">a < b</p>'),
    proves: ['refused: unprovable'],
  },
  {
    name: 'a caption',
    shown: '<dl id="d"><dt>Holder</dt><dd>Zoë</dd></dl>',
    click: 'dd',
    proves: [
      'Holder:',
      'css:#d > dt:nth-of-type(1):not(:has(dt)) + dd:nth-of-type(1) = Zoë',
      'css:#d > dt:nth-of-type(1):not(:has(dt)):has(+ dd:nth-of-type(1)) = Holder',
    ],
  },
];
