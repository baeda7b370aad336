import { json, page, type Site, secret, withLogin } from './http.ts';

const BRAND = { name: 'Sample Payroll', colour: '#701a75' };

const OPERATIONS = {
  Profile: { fields: 'name', employee: { name: 'Zoë Müller' } },
  Role: { fields: 'title', employee: { title: 'Laboratory manager' } },
  Salary: {
    fields: 'salary { annual currency }',
    employee: { salary: { annual: 72000, currency: 'EUR' } },
  },
  Leave: { fields: 'daysLeft', employee: { daysLeft: 11 } },
  Team: { fields: 'team', employee: { team: 'Materials' } },
};

const QUERIES = Object.entries(OPERATIONS).map(([operationName, { fields, employee }]) => ({
  request: { operationName, query: `query ${operationName} { employee { ${fields} } }` },
  data: { employee },
}));

const app = (csrf: string) => `<p id="salary" class="figure">Loading…</p>
<dl><dt>Employee</dt><dd id="name"></dd><dt>Role</dt><dd id="title"></dd>
<dt>Team</dt><dd id="team"></dd><dt>Days of leave left</dt><dd id="daysLeft"></dd></dl>
<script type="module">
const post = (body) => new Promise((resolve) => {
  const request = new XMLHttpRequest();
  request.open('POST', '/graphql');
  request.setRequestHeader('Content-Type', 'application/json');
  request.setRequestHeader('X-CSRF-Token', '${csrf}');
  request.setRequestHeader('X-Request-Id', crypto.randomUUID());
  request.onload = () => resolve(JSON.parse(request.responseText).data.employee);
  request.send(JSON.stringify(body));
});
const answers = await Promise.all(${JSON.stringify(QUERIES.map(({ request }) => request))}.map(post));
const { salary, ...rest } = Object.assign({}, ...answers);
rest.salary = salary.annual.toLocaleString('de-DE', { style: 'currency', currency: salary.currency });
for (const [id, text] of Object.entries(rest)) document.getElementById(id).textContent = text;
</script>`;

/** A GraphQL app that sends five POSTs to one URL, with a CSRF header and a partitioned cookie. */
export function payroll(): Site {
  const csrf = secret();
  const site: Site = ({ method, url, headers, body }) => {
    if (url.pathname === '/') return page(BRAND, 'Yearly salary', app(csrf));
    if (url.pathname !== '/graphql' || method !== 'POST') return undefined;
    if (headers['x-csrf-token'] !== csrf) return json({ errors: [{ message: 'Bad token.' }] }, 403);
    const known = QUERIES.find(({ request }) => JSON.stringify(request) === body);
    return known ? json({ data: known.data }) : json({ errors: [{ message: 'Bad query.' }] }, 400);
  };
  return withLogin(BRAND, '/', site, 'SameSite=None; Partitioned');
}
