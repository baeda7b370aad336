'use client';
import { useEffect, useState } from 'react';
import { day, euros } from '../../formats.js';

/** Drawn only in the browser, so its values are only in the data that Next.js streams in scripts. */
export function Plan({ plan }) {
  const [isMounted, setMounted] = useState(false);
  useEffect(() => setMounted(true), []);
  if (!isMounted) return null;
  return (
    <p>
      Your plan renews on <b>{day(plan.renewsAt)}</b> for <i>{euros(plan.fee)}</i>
    </p>
  );
}

export function Cards() {
  const [cards, setCards] = useState([]);
  useEffect(() => {
    fetch('/api/cards').then(async (response) => setCards((await response.json()).cards));
  }, []);
  return (
    <ul>
      {cards.map(({ id, name, limit }) => (
        <li key={id}>
          <span>{name}</span> <b>{euros(limit)}</b>
        </li>
      ))}
    </ul>
  );
}
