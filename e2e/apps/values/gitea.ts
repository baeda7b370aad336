import { member, type View, value } from '../value.ts';

const ISO_DAY = /^\d{4}-\d\d-\d\d/;

export const gitea: View[] = [
  {
    path: '/zoe',
    values: [
      value('full-name', '.profile-avatar-name .header', 'Zoë Müller'),
      value('email', '#profile-avatar-card li:contains(@)', 'zoe@mail.example'),
      value('joined', '#profile-avatar-card li:contains(Joined)', /\w+ \d+, \d{4}/, {
        is: /\d{4}-\d\d-\d\d/,
      }),
      value('followers', '.profile-avatar-name a:contains(Followers)', '0'),
      value('equal-stars', '.flex-item:contains(thesis) .flex-item-trailing a', '1'),
    ],
  },
  {
    path: '/zoe/ledger',
    values: [
      value('commits', '.repository-menu a:contains(Commits)', '3'),
      value('size', '.repo-home-sidebar-top span:contains(KiB)', /\d+ KiB/),
      value('release', '.repo-home-sidebar-bottom a.gt-ellipsis', 'Spring release'),
      value('income', '.markdown tr:contains(Q2) td:nth-child(2)', '21,975.25'),
      value('equal-costs', '.markdown tr:contains(Q2) td:nth-child(3)', '7,250.50'),
    ],
  },
  {
    path: '/zoe/ledger/issues',
    values: [
      value('issue-title', '#issue-list .issue-title:contains(Dates)', 'Dates & time zones'),
      value('equal-comments', '#issue-list .flex-item:contains(Totals) .flex-item-trailing a', '2'),
    ],
  },
  {
    path: '/zoe/ledger/issues/1',
    values: [
      value('issue-state', '.issue-state-label', 'Open'),
      value('comment', '.render-content p:contains(invoice)', '€1,204.50'),
      value(
        'time-spent',
        '.issue-content-right div.tw-mt-2:contains(Total Time)',
        '2 hours 30 minutes',
      ),
    ],
  },
  {
    path: '/zoe/ledger/commits/branch/main',
    values: [
      value('commit-id', '#commits-table tr:contains(rents) .sha', /[\da-f]{10}/),
      value('equal-author', '#commits-table tr:contains(Describe) .author', 'Zoë Müller'),
      value('commit-date', '#commits-table tr:contains(rents) relative-time', /.+/, {
        is: /^2026-04-11/,
      }),
    ],
  },
  {
    path: '/zoe/ledger/src/branch/main/rents.csv',
    values: [
      value('equal-rent', '.data-table tr:contains(February) td:nth-child(4)', '950.00'),
      value('file-size', '.file-info-size', '114 B'),
    ],
  },
  {
    path: '/zoe/ledger/milestones',
    values: [
      value('progress', '.milestone-header span', '25%'),
      value('due-date', '.milestone-toolbar absolute-date', 'May 31, 2031', { is: ISO_DAY }),
    ],
  },
  {
    path: '/user/settings',
    values: [
      value('name-field', '#full_name', 'Zoë Müller'),
      value('location-field', '#location', 'Leipzig'),
    ],
  },
  {
    path: '/',
    values: [
      value('dashboard-repo', '.repo-owner-name-list li:contains(thesis)', 'zoe/thesis', {
        from: [member(/^\/repo\/search/, '"id":3,', '"full_name":"')],
      }),
    ],
  },
  {
    path: '/-/admin/repos',
    values: [
      value('admin-issues', '.admin-setting-content tr:contains(ledger) td:nth-child(7)', '4'),
      value('admin-size', '.admin-setting-content tr:contains(recipes) td:nth-child(8)', /\d+ KiB/),
    ],
  },
];
