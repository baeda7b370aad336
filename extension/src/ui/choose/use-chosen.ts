import { useCallback, useRef, useState } from 'react';
import {
  type Choice,
  type Chosen,
  NOTHING_CHOSEN,
  without,
  withPlaces,
} from '../../capture/choices.ts';
import type { Answer, Place } from '../../find/place.ts';
import type { Picked } from '../../shared/messages.ts';
import { tools } from '../../worker/client.ts';

/** The choices whose rows stand elsewhere in the newer answers that `places` come from. */
async function movedOf(choices: Choice[], places: Place[]): Promise<Choice[]> {
  const hasMoved = async ({ place }: Choice) => {
    const newer = places.find(
      ({ source }) => source.key === place.source.key && source.sentAt > place.source.sentAt,
    );
    const fields = place.rows.flatMap(({ keys }) => keys[0]?.fields ?? [place]);
    return (
      newer !== undefined &&
      fields.length > 0 &&
      !(await (await tools()).stillHas(newer.source, fields))
    );
  };
  const moved = await Promise.all(choices.map(hasMoved));
  return choices.filter((_, at) => moved[at]);
}

export type Choosing = ReturnType<typeof useChosen>;

/** What the user has decided. It outlives each screen, so that a retry discloses what the first try did. */
export function useChosen() {
  const [chosen, setChosen] = useState<Chosen>(NOTHING_CHOSEN);
  /** The labels of the choices that the last addition has removed. */
  const [moved, setMoved] = useState<string[]>([]);
  const current = useRef(chosen);
  current.current = chosen;

  /** Adds places. With `answers`, they take the place of those that came from the same click. */
  const add = useCallback(async (plain: Place[], answers?: Answer[], picked?: Picked) => {
    const api = await tools();
    const places = picked
      ? await Promise.all(plain.map((place) => api.withCaptions(place, picked)))
      : plain;
    const gone = (await movedOf(current.current.choices, places)).map(({ place }) => place);
    setMoved(gone.map(({ label }) => label));
    setChosen((old) =>
      withPlaces(
        without(old, (it) => it.answers === answers || gone.includes(it.place)),
        places,
        answers,
      ),
    );
  }, []);
  return { chosen, setChosen, moved, add };
}
