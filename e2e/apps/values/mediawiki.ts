import { type View, value } from '../value.ts';

const TIME = /\d\d:\d\d, \d+ \w+ \d{4}/;

export const mediawiki: View[] = [
  {
    path: '/index.php?title=Cooperative',
    values: [
      value('user-name', '#pt-userpage', 'Zoe'),
      value('founded', '.infobox tr:contains(Founded) td', '14 March 1998'),
      value('members', '.infobox tr:contains(Members) td', '1,284'),
      value('treasurer', '.infobox tr:contains(Treasurer) td', 'Zoë Müller'),
      value('reserve', '.mw-parser-output p:contains(reserve)', '€2,480,300'),
      value('flats', '.mw-parser-output p:contains(flats)', '312'),
      value('equal-rent', '.wikitable tr:contains(1B) td:nth-child(3)', '€950.00'),
      value('tenant', '.wikitable tr:contains(1B) td:nth-child(2)', "O'Neill & Sons"),
      value('tenant-since', '.wikitable tr:contains(2A) td:nth-child(4)', '2023-11-01'),
      value('deposit', '.mw-parser-output dd', '€2,850.00'),
      value('loss', '.mw-parser-output li:contains(2024)', '−€12,400'),
      value('last-edited', '#footer-info-lastmod', /\d+ \w+ \d{4}/),
    ],
  },
  {
    path: '/index.php?title=Cooperative&action=history',
    values: [
      value('revision-time', '#pagehistory li:contains(Add the rents) .mw-changeslist-date', TIME),
      value('revision-size', '#pagehistory li:contains(Add the rents) .history-size', '470 bytes'),
      value('revision-change', '#pagehistory li:contains(Add terms) .mw-plusminus-pos', '+109'),
      value('equal-editor', '#pagehistory li:contains(Start the) .mw-userlink', 'Zoe'),
    ],
  },
  {
    path: '/index.php?title=Special:Preferences',
    values: [
      value('edit-count', '#mw-input-wpeditcount', '4'),
      value('registered', '#mw-input-wpregistrationdate', TIME),
      value('group', '#mw-input-wpusergroups a', 'Administrators'),
    ],
  },
  {
    path: '/index.php?title=Special:Statistics',
    values: [
      value('equal-users', '.mw-statistics-users .mw-statistics-numbers', '2'),
      value('average-edits', '.mw-statistics-edits-average .mw-statistics-numbers', '1.67'),
    ],
  },
  {
    path: '/index.php?title=Cooperative&action=info',
    values: [
      value('page-length', '#mw-pageinfo-length td:nth-child(2)', '579'),
      value('equal-edits', '#mw-pageinfo-recent-edits td:nth-child(2)', '3'),
    ],
  },
];
