import { member, type View, value } from '../value.ts';

const config = (...after: string[]) => ({ from: [member(/^\/rest\/config$/, ...after)] });
const status = (id: string, key: string) => ({
  from: [member(new RegExp(`^/rest/db/status\\?folder=${id}`), `"${key}": `)],
});
const panel = (title: string) => `.panel:contains(${title})`;
const cell = (title: string, row: string) => `#folders ${panel(title)} tr:contains(${row}) td`;
const open = (title: string) => `button.panel-heading:contains(${title})`;
const [TAXES, BACKUP] = ['"id": "tax-7k2pq"', '"deviceID": "P56IOI7'];
const OFFICE = config('"name": "Office deskto');

export const syncthing: View[] = [
  {
    path: '/',
    steps: [open('Taxes'), open('Backup server')],
    values: [
      value('device-name', '.navbar-text', 'Office desktop', OFFICE),
      value(
        'folder-label',
        `${open('Photos')} .panel-title-text`,
        'Photos',
        config('"id": "pho-9x4mm"', '"label": "'),
      ),
      value('folder-id', cell('Taxes', 'Folder ID'), 'tax-7k2pq', config('"id": "tax-7k2p')),
      value('folder-path', cell('Taxes', 'Folder Path'), '~/Taxes', config(TAXES, '"path": "')),
      value('equal-files', cell('Taxes', 'Local State'), '12', status('tax', 'localFiles')),
      value('folder-size', cell('Taxes', 'Global State'), '234 KiB', {
        is: '240000',
        ...status('tax', 'globalBytes'),
      }),
      value('last-scan', cell('Taxes', 'Last Scan'), /[\d-]+ [\d:]+/, {
        is: /^\d{4}-\d\d-\d\dT/,
        from: [member(/^\/rest\/stats\/folder/, '"tax-7k2pq"', '"lastScan": "')],
      }),
      value('total-files', '#device-this tr:contains(Total) td', '161', { from: [] }),
      value('version', '#device-this tr:contains(Version) td', /v2[\d.]+/, {
        from: [member(/^\/rest\/system\/version/, '"version": "v2')],
      }),
      value(
        'remote-name',
        `${open('Laptop')} .panel-title-text`,
        'Laptop',
        config('"name": "Lapto'),
      ),
      value(
        'equal-address',
        '#device-0 tr:contains(Address) td',
        'dynamic',
        config(BACKUP, '"addresses"', '"'),
      ),
    ],
  },
  {
    path: '/',
    steps: [open('Photos')],
    values: [
      value('photo-count', cell('Photos', 'Global State'), '137', status('pho', 'globalFiles')),
      value(
        'photos-path',
        cell('Photos', 'Folder Path'),
        '~/Photos',
        config('"id": "pho-9x4mm"', '"path": "'),
      ),
    ],
  },
  {
    path: '/',
    steps: [open('Taxes'), `#folders ${panel('Taxes')} .panel-footer button:contains(Edit)`],
    values: [value('label-field', '#folderLabel', 'Taxes', config(TAXES, '"label": "'))],
  },
  {
    path: '/',
    steps: [
      open('Contracts'),
      `#folders ${panel('Contracts')} .panel-footer button:contains(Edit)`,
      '#editFolder .nav-tabs a:contains(Advanced)',
    ],
    values: [
      value(
        'interval-field',
        '#rescanIntervalS',
        '600',
        config('"id": "con-3b8zt"', '"rescanIntervalS": '),
      ),
    ],
  },
  {
    path: '/',
    steps: [open('Backup server'), '#device-0 tr:contains(Identification) a'],
    values: [value('device-id', '#idqr .well', /P56IOI7[\w-]{56}/, config(BACKUP))],
  },
  {
    path: '/',
    steps: ['.action-menu > a:contains(Actions)', '.action-menu li a:contains(Settings)'],
    values: [value('name-field', '#DeviceName', 'Office desktop', OFFICE)],
  },
  {
    path: '/',
    steps: [
      '.action-menu > a:contains(Actions)',
      '.action-menu li a:contains(Settings)',
      '#settings .nav-tabs a:contains(Connections)',
    ],
    values: [
      value('incoming-field', '#MaxRecvKbps', '2500', config('"options"', '"maxRecvKbps": ')),
      value('outgoing-field', '#MaxSendKbps', '2500', config('"options"', '"maxSendKbps": ')),
    ],
  },
  {
    path: '/',
    steps: [
      '.action-menu > a:contains(Actions)',
      '.action-menu li a:contains(Settings)',
      '#settings .nav-tabs a:contains(GUI)',
    ],
    values: [value('user-field', '#settings #user', 'zoe', config('"gui"', '"user": "'))],
  },
];
