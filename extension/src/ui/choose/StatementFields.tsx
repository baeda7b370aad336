import type { Statement } from '../../capture/choices.ts';
import { OPERATORS } from '../../shared/labels.ts';

const INPUT_TYPES = { number: 'number', date: 'date', string: 'text' };

interface Props {
  label: string;
  statement: Statement;
  /** Operators that cannot be used here. */
  without?: string[];
  onChange(statement: Statement): void;
}

export function StatementFields({ label, statement, without = [], onChange }: Props) {
  const operators = Object.entries(OPERATORS[statement.type] ?? {});
  return (
    <div className="row statement">
      <select
        aria-label={`Statement about ${label}`}
        value={statement.op}
        onChange={({ target }) => onChange({ ...statement, op: target.value })}
      >
        {operators
          .filter(([op]) => !without.includes(op))
          .map(([op, words]) => (
            <option key={op} value={op}>
              {words}
            </option>
          ))}
      </select>
      <input
        aria-label={`Compare ${label} with`}
        type={INPUT_TYPES[statement.type]}
        step={statement.type === 'number' ? 'any' : undefined}
        placeholder={statement.op === 'in' ? 'One, another, a third' : undefined}
        required
        value={statement.operand}
        onChange={({ target }) => onChange({ ...statement, operand: target.value })}
      />
    </div>
  );
}
