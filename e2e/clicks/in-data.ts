// Values that a script draws from JSON. The browser is in New York.
import { type Case, captioned, cell, table } from './case.ts';

const seconds = (iso: string) => Date.parse(iso) / 1000;

const PAYMENTS = {
  shown: table(
    [
      ['Nov 1, 2026', 'Linden Rentals', '$980.00'],
      ['Dec 1, 2026', 'Linden Rentals', '$980.00'],
      ['Dec 3, 2026', 'Corner Pharmacy', '$25.00'],
    ],
    ['Date', 'Payee', 'Amount'],
  ),
  calls: {
    '/api/me': { unreadMessages: 3, pageSize: 25, year: 2026 },
    '/api/payments': {
      pageSize: 25,
      items: [
        { id: 71, at: seconds('2026-11-01T15:00Z'), payee: 'Linden Rentals', amount: 98000 },
        { id: 72, at: seconds('2026-12-01T15:00Z'), payee: 'Linden Rentals', amount: 98000 },
        { id: 73, at: seconds('2026-12-04T02:30Z'), payee: 'Corner Pharmacy', amount: 2500 },
      ],
    },
  },
};
const rent = (id: number) => ({ id, payee: 'Rent', amount: 980 });
const RENTS = [
  ['Rent', '$980.00'],
  ['Rent', '$980.00'],
];

/** A page that shows one value, and has made one call. */
const single = (caption: string, text: string, data: unknown) => ({
  shown: captioned(caption, text),
  calls: { '/api/data': data },
  click: '#v',
});
/** A page that shows one value, and was sent with this markup. */
const carried = (text: string, sent: string) => ({
  shown: captioned('Balance', text),
  sent,
  click: '#v',
});
const streamed = (chunk: string) =>
  `<script>self.__next_f.push(${JSON.stringify([1, chunk])})</script>`;

export const IN_DATA: Case[] = [
  {
    name: 'the second of two equal rents',
    ...PAYMENTS,
    click: cell(2, 3),
    proves: ['Amount (Dec 1, 2026):', '$.items[?@.id==72].amount = 98000'],
  },
  {
    name: 'a date, held as an epoch',
    ...PAYMENTS,
    click: cell(3, 1),
    proves: ['Date:', '$.items[?@.id==73].at = 1796351400'],
  },
  {
    name: 'an amount in cents, beside a page size',
    ...PAYMENTS,
    click: cell(3, 3),
    proves: ['Amount (Dec 3, 2026):', '$.items[?@.id==73].amount = 2500'],
  },
  {
    name: 'a day that is the next one in UTC',
    ...PAYMENTS,
    click: cell(3, 1),
    fact: '== 2026-12-03',
    proves: [
      'Date:',
      '$.items[?@.id==73].at >= "2026-12-03T00:00:00-05:00" as epoch',
      '$.items[?@.id==73].at < "2026-12-04T00:00:00-05:00" as epoch',
    ],
  },
  {
    name: 'a bound above an amount in cents',
    ...single('Balance', '$7,345.12', { balance: 734512 }),
    fact: '>= 100000',
    proves: ['false_claim'],
  },
  {
    name: 'a bound below an amount in cents',
    ...single('Balance', '$7,345.12', { balance: 734512 }),
    fact: '>= 7000',
    proves: ['Balance:', '$.balance >= 7000 as cents'],
  },
  {
    name: 'an amount in a string',
    ...single('Balance', '1.234,50 €', { balance: '1234.50' }),
    fact: '>= 1000',
    proves: ['Balance:', '$.balance >= 1000 as 1,234.56'],
  },
  {
    name: 'a percentage',
    ...single('Rate', '4.5%', { rate: 0.045 }),
    fact: '>= 4',
    proves: ['Rate:', '$.rate >= 0.04'],
  },
  {
    name: 'a rounded amount',
    ...single('Net worth', '$12,346', { netWorth: 12345.6 }),
    proves: ['Net worth:', '$.netWorth = 12345.6'],
  },
  {
    name: 'a shortened count',
    ...single('Stars', '1.2k', { stars_count: 1234, forks: 1190 }),
    proves: ['Stars:', '$.stars_count = 1234'],
  },
  {
    name: 'a constant in words',
    ...single('Status', 'In progress', { status: 'IN_PROGRESS' }),
    proves: ['Status:', '$.status = IN_PROGRESS'],
  },
  {
    name: 'a date in German',
    ...single('Eröffnet', '3. März 2026', { opened: '2026-03-03' }),
    language: 'de',
    fact: '<= 2026-04-01',
    proves: ['Eröffnet:', '$.opened <= "2026-04-01"'],
  },
  {
    name: 'a time tells two dates apart',
    ...single('When', '12/3/26, 9:15 AM', { a: '2026-12-03T14:15:07Z', b: '2026-12-03T18:00:00Z' }),
    proves: ['When:', '$.a = 2026-12-03T14:15:07Z'],
  },
  {
    name: 'the date behind words',
    ...single('Joined', '<time datetime="2026-12-03T10:00:00Z">last month</time>', {
      joined: 1796292000000,
    }),
    proves: ['Joined:', '$.joined = 1796292000000'],
  },
  {
    name: 'a name of two fields',
    ...single('Holder', 'Maria Alvarez', { user: { first: 'Maria', last: 'Alvarez' } }),
    proves: ['First:', '$.user.first = Maria', '$.user.last = Alvarez'],
  },
  {
    name: 'an address of four fields',
    ...single('Address', '12 Linden Street, 10115 Berlin', {
      address: { number: 12, street: 'Linden Street', zip: '10115', city: 'Berlin' },
    }),
    proves: [
      'Number:',
      '$.address.number = 12',
      '$.address.street = Linden Street',
      '$.address.zip = 10115',
      '$.address.city = Berlin',
    ],
  },
  {
    name: 'half of a name',
    ...single('Holder', 'Maria Alvarez', { last: 'Alvarez' }),
    proves: ['asks: $.last'],
  },
  {
    name: 'a caption tells equal amounts apart',
    ...single('Available balance', '$500.00', { balance: 500, availableBalance: 500 }),
    proves: ['Available balance:', '$.availableBalance = 500'],
  },
  {
    name: 'nothing tells equal amounts apart',
    ...single('Today', '$512.34', { a: 512.34, b: 512.34 }),
    proves: ['asks: $.a', 'asks: $.b'],
  },
  {
    name: 'a small number under another name',
    ...single('Open loans', '3', { unreadMessages: 3 }),
    proves: ['asks: $.unreadMessages'],
  },
  {
    name: 'a small number under its own name',
    ...single('Open loans', '3', { unreadMessages: 3, loans: { open: 3 } }),
    proves: ['Open loans:', '$.loans.open = 3'],
  },
  {
    name: 'a date is no count',
    ...single('Due', 'Dec 3, 2026', { unreadMessages: 3, year: 2026 }),
    proves: ['refused: absent'],
  },
  {
    name: 'a minus in the next element',
    ...single('Balance', '<span>420.10</span><span>-</span>', { balance: -420.1, limit: 420.1 }),
    click: 'span:first-child',
    fact: '>= 400',
    proves: ['false_claim'],
  },
  {
    name: 'a minus that the data keeps elsewhere',
    ...single('Balance', '−$420.10', { balance: 420.1, side: 'debit' }),
    proves: ['asks: $.balance'],
  },
  {
    name: 'a word of the interface',
    shown: captioned('Status', 'Account closed'),
    calls: { '/locales/en.json': { status: 'Status', closed: 'Account closed' } },
    click: '#v',
    proves: ['asks: $.closed'],
  },
  {
    name: 'rows that look the same',
    shown: table(RENTS),
    calls: { '/api/data': [rent(1), rent(2)] },
    click: cell(2, 2),
    proves: ['asks: $[0].amount', 'asks: $[1].amount'],
  },
  {
    name: 'rows that look the same, in a list in order',
    shown: table([...RENTS, ['Gas', '$41.00']]),
    calls: { '/api/data': [rent(1), rent(2), { id: 3, payee: 'Gas', amount: 41 }] },
    click: cell(2, 2),
    proves: ['Rent:', '$[?@.id==2].amount = 980'],
  },
  {
    name: 'the only equal amount is in another row',
    shown: table([
      ['Water', '$980.55'],
      ['Gas', '$41.00'],
    ]),
    calls: { '/api/data': [{ ...rent(1), amount: 980.55 }, rent(2)] },
    click: cell(1, 2),
    proves: ['asks: $[0].amount'],
  },
  {
    name: 'the column tells two members of a row apart',
    shown: table([
      ['Gift', '$50.00'],
      ['Gas', '$41.00'],
    ]),
    calls: {
      '/api/data': [
        { what: 'Gift', a: 50, b: 50 },
        { what: 'Gas', a: 91, b: 41 },
      ],
    },
    click: cell(1, 2),
    proves: ['Gift:', "$[?@.what=='Gift'].b = 50"],
  },
  {
    name: 'cards, shown in another order',
    shown: ['Holiday', 'Savings']
      .map(
        (name) =>
          `<div class="card"><h3>${name}</h3><div><span>Balance</span><b class="${name}">$0.00</b></div></div>`,
      )
      .join(''),
    calls: {
      '/api/data': {
        accounts: ['Savings', 'Holiday'].map((name, at) => ({
          iban: `DE0${at}`,
          name,
          balance: 0,
        })),
      },
    },
    click: '.Holiday',
    proves: [
      'Balance:',
      "$.accounts[?@.name=='Holiday'].balance = 0",
      "$.accounts[?@.name=='Holiday'].name = Holiday",
    ],
  },
  {
    name: 'rows as tuples',
    shown: table([
      ['Ann', '7'],
      ['Bob', '7'],
    ]),
    calls: {
      '/api/data': {
        data: [
          ['Ann', 7],
          ['Bob', 7],
        ],
      },
    },
    click: cell(2, 2),
    proves: ['Bob:', "$.data[?@[0]=='Bob'][1] = 7"],
  },
  {
    name: 'a total that the page worked out',
    ...PAYMENTS,
    shown: captioned('Spent', '$1,985.00'),
    click: '#v',
    fact: '<= 2000',
    proves: ['Total amount:', 'sum($.items[*].amount) <= 2000 as cents'],
  },
  {
    name: 'a count that the page worked out',
    ...single('Loans', '2', { loans: [rent(5), rent(6)] }),
    proves: ['Number of loans:', 'count($.loans[*]) = 2'],
  },
  {
    name: 'an odd key',
    ...single('Worth', '$1,234.56', { "it's €": { größe: 1234.56 } }),
    proves: ['Worth:', "$['it\\'s €'].größe = 1234.56"],
  },
  {
    name: 'a size in bytes',
    ...single('Size', '46.9 KB', { size: 48000, rank: 47 }),
    proves: ['Size:', '$.size = 48000'],
  },
  {
    name: 'a bound in the screen’s gigabytes',
    ...single('Used', '1.5 GiB', { used: 1610612736 }),
    fact: '>= 1.25',
    proves: ['Used:', '$.used >= 1342177280'],
  },
  {
    name: 'a bound in the screen’s thousands',
    ...single('Income', '$12.5k', { income: 12480 }),
    fact: '>= 13',
    proves: ['false_claim'],
  },
  {
    name: 'a span of time is no number',
    ...single('Seen', '11mo ago', { rank: 11 }),
    proves: ['refused: absent'],
  },
  {
    name: 'one of the values between icons',
    ...single('Files', '12 <i></i> 3 <i></i> 48', { files: 12, folders: 3 }),
    proves: ['Files:', '$.files = 12'],
  },
  {
    name: 'the address tells two answers apart',
    shown: '<div><p>Folder ID</p><p>tax-7k</p><p id="v">4,812</p></div>',
    calls: { '/status?folder=pho-9x': { files: 4812 }, '/status?folder=tax-7k': { files: 4812 } },
    click: '#v',
    proves: ['Files:', '$.files = 4812'],
  },
  {
    name: 'a poll is one source',
    shown: captioned('Balance', '$1,234.56'),
    calls: {
      '/a?_=1796292000002': { balance: 1234.56, at: 2 },
      '/a?_=1796292000001': { balance: 1234.56, at: 1 },
    },
    click: '#v',
    proves: ['Balance:', '$.balance = 1234.56'],
  },
  {
    name: 'rows in a script, in a string',
    shown: table([
      ['Rent paid', '2026-02-04'],
      ['Rent paid', '2026-01-05'],
    ]),
    calls: {
      '/list': {
        exec: 'start("a");\nadd(2,{"subject":"Rent paid","date":"2026-02-04"});\nadd(1,{"subject":"Rent paid","date":"2026-01-05"});',
      },
    },
    click: cell(2, 1),
    proves: ['Subject:', String.raw`after:\"});\nadd(1, $.subject = Rent paid`],
  },
  {
    name: 'a minus in the next cell, and in the data',
    shown: table([
      ['Fee', '420.10', '−'],
      ['Pay', '420.10', ''],
    ]),
    calls: {
      '/api/data': [
        { what: 'Fee', amount: -420.1 },
        { what: 'Pay', amount: 420.1 },
      ],
    },
    click: cell(1, 2),
    fact: '<= -400',
    proves: ['Amount:', "$[?@.what=='Fee'].amount <= -400"],
  },
  {
    name: 'a minus before the currency’s element',
    ...single('Balance', '-<span>$420.10</span>', { limit: 420.1, balance: -420.1 }),
    click: 'span',
    proves: ['Balance:', '$.balance = -420.1'],
  },
  {
    name: 'an amount in brackets',
    ...single('Balance', '($420.10)', { balance: -42010 }),
    fact: '>= 400',
    proves: ['false_claim'],
  },
  {
    name: 'an amount in words about it',
    ...single('Note', 'You owe $420.10 today', { owed: 420.1 }),
    proves: ['Note:', '$.owed = 420.1'],
  },
  {
    name: 'an amount that the page worked out, beside an equal setting',
    ...single('Left to spend', '$50.00', { budget: 200, spent: 150, settings: { alertAt: 50 } }),
    proves: ['asks: $.settings.alertAt'],
  },
  {
    name: 'a worked out amount in a row with an equal one',
    shown: table(
      [
        ['Tea', '1', '$4.50', '$4.50'],
        ['Jam', '2', '$3.00', '$6.00'],
        ['Egg', '3', '$1.00', '$3.00'],
      ],
      ['Item', 'Qty', 'Each', 'Subtotal'],
    ),
    calls: {
      '/api/data': [
        ['Tea', 1, 4.5],
        ['Jam', 2, 3],
        ['Egg', 3, 1],
      ].map(([item, qty, each]) => ({ item, qty, each })),
    },
    click: cell(1, 4),
    proves: ['asks: $[0].each'],
  },
  {
    name: 'a worked out amount that another row has',
    shown: table([
      ['Jam', 'EUR', '$6.00'],
      ['Egg', 'EUR', '$3.25'],
    ]),
    calls: {
      '/api/data': [
        { item: 'Jam', currency: 'EUR', price: 3.25 },
        { item: 'Egg', currency: 'EUR', price: 1 },
      ],
    },
    click: cell(2, 3),
    proves: ['asks: $[0].price'],
  },
  {
    name: 'an amount of another name, alone',
    ...single('Balance', '$5,000.00', { creditLimit: 5000, owner: 'Zed' }),
    shown: `<h2>Zed</h2>${captioned('Balance', '$5,000.00')}`,
    proves: ['asks: $.creditLimit'],
  },
  {
    name: 'the user’s name, which a list has too',
    shown: `<header><b id="v">Zoë Müller</b></header>${table([['Fix the roof'], ['Paint the door']])}`,
    calls: {
      '/api/me': { name: 'Zoë Müller' },
      '/api/posts': [
        { title: 'Fix the roof', author: 'Zoë Müller' },
        { title: 'Paint the door', author: 'Max' },
      ],
    },
    click: '#v',
    proves: ['asks: $[0].author', 'asks: $.name'],
  },
  {
    name: 'a zero in cents',
    ...single('Fee', '$0.00', { fee_cents: 0 }),
    fact: '<= 5',
    proves: ['Fee:', '$.fee_cents <= 5 as cents'],
  },
  {
    name: 'a day that the screen writes two ways',
    ...single('Paid', '04/03/2026', { due: '2026-03-04', settled: '2026-04-03' }),
    proves: ['asks: $.due', 'asks: $.settled'],
  },
  {
    name: 'a list in a list',
    shown: table([
      ['Rent', '$980.00'],
      ['Gas', '$41.00'],
    ]),
    calls: {
      '/graphql': {
        data: {
          accounts: {
            edges: [{ node: { id: 'A1', tx: [rent(1), { id: 2, payee: 'Gas', amount: 41 }] } }],
          },
        },
      },
    },
    click: cell(2, 2),
    proves: ['Gas:', "$.data.accounts.edges[?@.node.id=='A1'].node.tx[?@.id==2].amount = 41"],
  },
  {
    name: 'a row of Nuxt’s',
    shown: table([
      ['Rent', '$980.00'],
      ['Flat', '$980.00'],
    ]),
    sent: '<script type="application/json" id="n">[{"rows":1},[2,5],{"name":3,"amount":4},"Rent",980,{"name":6,"amount":4},"Flat"]</script>',
    click: cell(2, 2),
    proves: [
      'Flat:',
      'css:#n $[4] = 980',
      'css:#n $[5].amount = 4',
      'css:#n $[6] = Flat',
      'css:#n $[5].name = 6',
    ],
  },
  {
    name: 'a grid of blocks',
    shown: `<div>${[
      ['Nov 1', 'a'],
      ['Dec 1', 'b'],
    ]
      .map(([day, id]) => `<span>${day}</span><span>Rent</span><span id="${id}">$980.00</span>`)
      .join('')}</div>`,
    calls: {
      '/api/data': [
        { ...rent(1), day: '2026-11-01' },
        { ...rent(2), day: '2026-12-01' },
      ],
    },
    click: '#b',
    proves: ['asks: $[0].amount', 'asks: $[1].amount'],
  },
  {
    name: 'rows under the headings of their days',
    shown: ['Nov 1, 2026', 'Dec 1, 2026']
      .map(
        (day, at) =>
          `<section class="day"><h3>${day}</h3><ul><li><span>Rent</span> <b id="r${at}">$980.00</b></li></ul></section>`,
      )
      .join(''),
    calls: {
      '/api/data': [
        { ...rent(1), day: '2026-11-01' },
        { ...rent(2), day: '2026-12-01' },
      ],
    },
    click: '#r1',
    proves: ['Rent:', '$[?@.id==2].amount = 980'],
  },
  {
    name: 'a figure in XML',
    shown: captioned('Balance', '$1,234.56'),
    calls: { '/a.xml': '<?xml version="1.0"?><account><balance>1234.56</balance></account>' },
    click: '#v',
    proves: ['asks: css:account > balance'],
  },
  {
    name: 'a log’s id is no count',
    ...single('Files', '161', [{ id: 160 }, { id: 161 }]),
    proves: ['refused: absent'],
  },
  {
    name: 'two members that are the same in every row',
    shown: table([['notes.txt'], ['plans.txt']]),
    calls: { '/api/data': ['notes.txt', 'plans.txt'].map((name) => ({ name, path: name })) },
    click: cell(2, 1),
    proves: ['Name:', "$[?@.name=='plans.txt'].name = plans.txt"],
  },
  {
    name: 'a name, beside a link that is made from it',
    shown: table(['zoe/ledger', 'zoe/thesis'].map((name) => [`<a class="repo-link">${name}</a>`])),
    calls: {
      '/api/data': ['zoe/ledger', 'zoe/thesis'].map((name, id) => ({
        id,
        link: `/${name}`,
        full_name: name,
      })),
    },
    click: `${cell(2, 1)} > a`,
    proves: ['Full name:', '$[?@.id==1].full_name = zoe/thesis'],
  },
  {
    name: 'a shadow root',
    shown:
      '<x-card><template shadowrootmode="open"><p>Balance</p><b>$1,234.56</b></template></x-card>',
    calls: { '/api/data': { balance: 1234.56 } },
    click: 'b',
    proves: ['Balance:', '$.balance = 1234.56'],
  },

  {
    name: 'window.X',
    ...carried(
      '$1,234.56',
      '<script>var a = 1; window["__STATE__"] = {"user":{"balance":1234.56}};</script>',
    ),
    proves: ['Balance:', 'after:window["__STATE__"] = $.user.balance = 1234.56'],
  },
  {
    name: 'an object in JavaScript',
    ...carried('$1,234.56', '<script>window.X = {name: "Zed", balance: 1234.56};</script>'),
    fact: '>= 1000',
    proves: ['Balance:', 'css:body > script text:balance: {}} >= 1000 as 1,234.56'],
  },
  {
    name: 'JSON.parse',
    ...carried(
      '$1,234.56',
      String.raw`<script>window.X = JSON.parse("{\"balance\":1234.56}");</script>`,
    ),
    proves: ['Balance:', 'after:JSON.parse( $ $.balance = 1234.56'],
  },
  {
    name: 'data-page',
    ...carried(
      '$1,234.56',
      '<div id="app" data-page="{&quot;props&quot;:{&quot;balance&quot;:123456}}"></div>',
    ),
    proves: ['Balance:', 'css:#app@data-page $.props.balance = 123456'],
  },
  {
    name: 'Next.js',
    ...carried(
      '$1,234.56',
      streamed('1:I[5,[],""]\n') +
        streamed('5:["$","$L6",null,{"account":{"owner":"Zed","balance":1234.56}}]\n'),
    ),
    proves: ['Balance:', String.raw`after:\"account\": $.balance = 1234.56`],
  },
  {
    name: 'a lone prop in Next.js',
    ...carried(
      'Zoë Müller',
      streamed('1:I[5,[],""]\n') + streamed('5:["$","$L6",null,{"owner":"Zoë Müller","n":1}]\n'),
    ),
    proves: [
      'Balance:',
      String.raw`css:body > script:nth-of-type(2) text:\"owner\":\"{}\" = Zoë Müller`,
    ],
  },
  {
    name: 'Next.js, after a link',
    shown: captioned('Balance', '$1,234.56'),
    calls: { '/a?_rsc=1': '1:I[5,[],""]\n5:["$","$L6",null,{"account":{"balance":1234.56}}]\n' },
    click: '#v',
    proves: ['Balance:', 'after:"account": $.balance = 1234.56'],
  },
  {
    name: 'Nuxt, where an index is no value',
    ...carried(
      '4',
      '<script type="application/json" id="__NUXT_DATA__">[["ShallowReactive",1],{"data":2},{"owner":3,"balance":4,"age":5},"Zed",4,61]</script>',
    ),
    proves: ['Balance:', 'css:#__NUXT_DATA__ $[4] = 4', 'css:#__NUXT_DATA__ $[2].balance = 4'],
  },
  {
    name: 'a value inside code',
    ...carried('Zoë Müller-Lind', "<script>show(1, 'Zoë Müller-Lind')</script>"),
    proves: ['refused: buried'],
  },
  {
    name: 'JSON, in place of a long page',
    ...single('Balance', '$1,234.56', { balance: 1234.56 }),
    sent: '<p>More</p>'.repeat(12_000) + captioned('Balance', '$1,234.56'),
    proves: ['Balance:', '$.balance = 1234.56'],
  },
];
