import { member, type View, value } from '../value.ts';

const FOLDER = /^\/api\/contents(\/reports)?\/?\?/;
const row = (name: string, column: string) =>
  `.jp-DirListing-item:contains(${name}) .jp-DirListing-item${column}`;
/** A member of a file's entry, in its folder's list or in the answer about that file alone. */
const ofFile = (name: string, key: string) =>
  [FOLDER, new RegExp(`^/api/contents/(reports/)?${name}\\?`)].map((url) =>
    member(url, `"name": "${name}"`, key),
  );
const inCell = (id: string, key: string) => ({
  from: [member(/^\/api\/contents\/churn.ipynb\?/, `"id": "${id}"`, key)],
});
const output = (source: string) => `.jp-Cell:contains(${source}) .jp-OutputArea-output`;

export const jupyter: View[] = [
  {
    path: '/lab/tree/churn.ipynb?reset',
    values: [
      value('file-name', row('notes.txt', 'Text'), 'notes.txt', {
        from: [member(FOLDER, '"name": "notes.tx'), member(FOLDER, '"path": "notes.tx')],
      }),
      value('size-in-bytes', row('notes.txt', 'FileSize'), '23 B', {
        is: '23',
        from: ofFile('notes.txt', '"size": '),
      }),
      value('size-in-kb', row('customers.csv', 'FileSize'), '46.9 KB', {
        is: '48000',
        from: ofFile('customers.csv', '"size": '),
      }),
      value('modified', row('customers.csv', 'Modified'), /.+/, {
        is: /^2026-01-15/,
        from: ofFile('customers.csv', '"last_modified": "'),
      }),
      value('heading', '.jp-MarkdownOutput h1', 'Churn model', inCell('title', '"source": "# ')),
      value('output', output('customers'), '48213', inCell('cell-1', '"text/plain": "')),
      value('first-score', output('train'), '0.9412', inCell('cell-2', '"text/plain": "')),
      value('equal-score', output('test'), '0.9412', inCell('cell-3', '"text/plain": "')),
    ],
  },
  {
    path: '/lab/tree/run.json?reset',
    values: [
      value('json-loss', '.jp-RenderedJSON li li:contains(loss)', '0.0731', {
        from: [member(/^\/api\/contents\/run.json\?/, '\\"loss\\": ')],
      }),
    ],
  },
  {
    path: '/lab/tree/notes.txt?reset',
    values: [
      value('text-line', '.jp-FileEditor .cm-line', '2026-0457', {
        from: [member(/^\/api\/contents\/notes.txt\?/, '"content": "Grant number ')],
      }),
    ],
  },
  {
    path: '/lab/tree/reports?reset',
    values: [
      value('report-name', row('february.txt', 'Text'), 'february.txt', {
        from: [
          member(FOLDER, '"name": "february.tx'),
          member(FOLDER, '"path": "reports/february.tx'),
        ],
      }),
      value('equal-size', row('january.txt', 'FileSize'), '2.3 KB', {
        is: '2400',
        from: ofFile('january.txt', '"size": '),
      }),
    ],
  },
];
