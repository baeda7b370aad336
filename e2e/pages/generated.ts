// Small pages with omitted end tags, decoys and odd spelling, and arbitrary selectors for them.
import type { Page, Question } from './browser.ts';
import type { Random } from './random.ts';

const ATTRIBUTES = [
  ...['', '', '', ' class=a', " CLASS='b a'", ' class="ab"', ' class=A', ' class="c\tb"'],
  ...[' id=x', ' ID = "y"', "\nid='x'", ' id=X', ' id=&#120;', '/class=b', ' =', ' class'],
  ...[" title='>'", ' title="<i class=a>"', ' title="a&amp;b\r\n&copy=1"', ' type=TEXT'],
  ...[' data-k', " data-k=''", ' data-k=v/', ' data-k=v'],
];
const TEXTS = [
  'one',
  ' two\n',
  '3',
  'four &amp; ',
  'é',
  '&nbsp;5',
  '&notit;',
  '&#x80;',
  'a < b',
  '',
];
const DECOYS = [
  ...['<br>', '</br>', '<img class=a>', '<hr/>', '<input type=hidden id=y data-k=v>'],
  ...['<!-- <b class=a>x</b> -->', '<!-->', '<!--->', '<?x ?>', '<!x>', '</ x>', '</>'],
  ...["<script>'<i id=x>'</script>", '<script><!--\n--></SCRIPT >', '<style>a>b{}</style>'],
  ...['<textarea><b id=x></textarea>', '<template><p id=x>t</p></template>'],
  ...['<noscript><i class=a></noscript>', '<iframe><b id=y></iframe>'],
  ...['<svg><title>t</title><path class=b /></svg>', '<math><mi class=a>m</mi></math>'],
  ...['</span>', '</p>', '</div>', '<body class=a>'],
];
/** `@` stands for attributes, and `#` for content. */
const SHAPES = [
  ...['<div@>#</div>', '<div@>#</DIV >', '<div@/>#</div>', '<section@>#</section>', '##', '###'],
  ...['<span@>#</span>', '<span@>#', '<b@>#</b>', '<I@>#</i>', '<b@><i>#</b>#</i>', '<a@>#</a>'],
  ...['<p@>#</p>', '<p@>#', '<ul@><li@>#<li>#</ul>', '<dl><dt@>#<dd>#</dl>', '<pre@>\n#</pre>'],
  ...['<table@><tr><td@>#<td>#<tr><th>#</table>', '<table>#<tr@><td>#</table>', '<form@>#</form>'],
  ...['<select@><option>a<option@>#</select>', '<svg@><foreignObject>#</foreignObject></svg>'],
  ...['<button@>#</button>', '<h1@>#</h2>'],
];

const NAMES = ['div', 'span', 'b', 'i', 'p', 'li', 'td', 'tr', 'body', 'tbody', '*', '*', '*', '*'];
const TESTS = [
  ...['', '', '', '.a', '.b', '#x', '#y', '[data-k]', "[data-k='']", '[data-k=V i]'],
  ...['[class^=a]', '[class$=b]', "[class*='b a']", '[type=text]', "[title='>']"],
];
const CONDITIONS = [
  ...['', '', '', '', '', '', ':first-child', ':nth-child(2)', ':last-child', ':nth-of-type(2n)'],
  ...[
    ':only-of-type',
    ':not(.a)',
    ':has(b)',
    ':has(> .a)',
    ':has(+ p)',
    ':not(div *)',
    ':is(.a, #x)',
  ],
];

/** One in four has no doctype, and so is read in quirks mode. */
export function generatedPage(number: number, random: Random): Page {
  const content = (depth: number): string => {
    if (depth === 0 || random.below(5) === 0)
      return random.pick(random.pick([TEXTS, TEXTS, DECOYS]));
    return random
      .pick(SHAPES)
      .replace(/[@#]/g, (mark) =>
        mark === '#' ? content(depth - 1) : random.pick(ATTRIBUTES) + random.pick(ATTRIBUTES),
      );
  };
  const text = (number % 4 ? '<!DOCTYPE html>' : '') + content(3) + content(3) + content(2);
  const contentType = 'text/html; charset=utf-8';
  return { source: 'generated', name: JSON.stringify(text), body: Buffer.from(text), contentType };
}

export function arbitraryQuestion(random: Random): Question {
  const compound = () => random.pick(NAMES) + random.pick(TESTS) + random.pick(CONDITIONS);
  const step = random.below(2) ? random.pick([' ', ' ', ' > ', ' + ', ' ~ ']) + compound() : '';
  const kind = random.pick([{}, {}, {}, { counts: true }, { attribute: 'title' }]);
  return { css: compound() + step, ...kind };
}
