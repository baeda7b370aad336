import { allowedSites, forget } from '../../storage/sites.ts';
import { useLoad } from '../common/hooks.ts';
import { Button } from '../common/Screen.tsx';

const PURPOSES = { prove: 'Jurat can prove its pages', ask: 'May ask you for proofs' };

export function AllowedSites() {
  const { value: sites = [], reload } = useLoad(allowedSites, []);
  return (
    <section className="card">
      <h2>Sites you have allowed</h2>
      {sites.length === 0 && (
        <small>None yet. Jurat asks for one site at a time, when you need it.</small>
      )}
      {sites.map((site) => (
        <div key={site.pattern} className="row">
          <span className="grow">
            {site.name}
            <small>{PURPOSES[site.purpose]}</small>
          </span>
          <Button
            kind="quiet"
            label={`Remove ${site.name}`}
            onClick={() => forget(site).then(reload)}
          >
            Remove
          </Button>
        </div>
      ))}
    </section>
  );
}
