import { useId } from 'react';

interface Props<T extends string> {
  legend: string;
  options: Record<T, string>;
  /** Without one, the form cannot be sent. */
  value: T | undefined;
  onChange(value: T): void;
}

/** A row of radio buttons that looks like one control. */
export function Options<T extends string>({ legend, options, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <fieldset className="segments">
      <legend className="unseen">{legend}</legend>
      {(Object.entries(options) as [T, string][]).map(([option, words]) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            required
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {words}
        </label>
      ))}
    </fieldset>
  );
}
