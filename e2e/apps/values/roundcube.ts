import { member, type View, value } from '../value.ts';

const LIST = /_task=mail&_action=list/;
const inRow = (uid: number, key: string) => ({
  from: [member(LIST, `add_message_row(${uid},`, `\\"${key}\\":\\"`)],
});
const [PREVIEW, CONTACT, IDENTITY] = ['#messagecontframe', '#contact-frame', '#preferences-frame'];

export const roundcube: View[] = [
  {
    path: '/?_task=mail&_mbox=INBOX',
    values: [
      value('account', '.username', 'zoe@mail.example'),
      value(
        'list-subject',
        '#rcmrowNA span.subject',
        'Booking QX7R2M confirmed',
        inRow(4, 'subject'),
      ),
      value('equal-subject', '#rcmrowMQ span.subject', 'Rent received', inRow(1, 'subject')),
      value('list-date', '#rcmrowMg .date', '2026-02-04 09:40', inRow(2, 'date')),
      value('message-count', '#rcmcountdisplay', /4$/, {
        is: /^(Messages 1 to 4 of )?4$/,
        from: [
          member(LIST, '"messagecount":'),
          member(LIST, '"exists":'),
          member(LIST, 'set_rowcount(\\"Messages 1 to 4 of '),
        ],
      }),
    ],
  },
  {
    path: '/?_task=mail&_mbox=INBOX',
    steps: ['#rcmrowMw span.subject a'],
    values: [
      value('preview-sender', '.header-summary .adr', 'Sample Payroll', { frame: PREVIEW }),
      value('gross-pay', '.rcmBody tr:contains(Gross) td', '€6,000.00', { frame: PREVIEW }),
      value('net-pay', '.rcmBody tr:contains(Net) td', '€4,212.55', { frame: PREVIEW }),
      value('attachment', '.attachment-name', 'payslip-2026-02.csv', { frame: PREVIEW }),
    ],
  },
  {
    path: '/?_task=mail&_action=show&_uid=4&_mbox=INBOX',
    values: [
      value('subject', 'h2.subject', 'Booking QX7R2M confirmed'),
      value('sender', '.header-summary .adr', 'Sample Air'),
      value('date', '.header-summary .text-nowrap', '2026-03-12 20:31'),
      value('total-paid', '#messagebody .pre', '€389.20'),
    ],
  },
  {
    path: '/?_task=addressbook',
    steps: ['#rcmrow1 .name'],
    values: [
      value('contact-name', '#rcmrow2 .name', 'Sample Payroll', {
        from: [
          member(/_task=addressbook&_action=list/, 'add_contact_row(\\"2\\"', 'name\\":\\"'),
          member(
            /_task=addressbook&_action=list/,
            'add_contact_row(\\"2\\"',
            'person',
            'name\\":\\"',
          ),
        ],
      }),
      value('contact-email', '.contactcontrolleremail a', 'rent@lettings.example', {
        frame: CONTACT,
      }),
      value('contact-phone', '.contactcontrollerphone a', '+49 341 555 0100', { frame: CONTACT }),
    ],
  },
  {
    path: '/?_task=settings&_action=identities',
    steps: ['#identities-table td'],
    values: [
      value('identity', '#identities-table td', 'Zoë Müller'),
      value('organization-field', '#rcmfd_organization', 'Harbour Cooperative', {
        frame: IDENTITY,
      }),
    ],
  },
];
