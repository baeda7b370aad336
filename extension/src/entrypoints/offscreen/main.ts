import { createEngine } from '../../engine/engine.ts';
import { listen, send } from '../../shared/messages.ts';

const engine = createEngine((state) => void send({ type: 'report', state }));
listen({ trusted: { engine: ({ command }) => engine.run(command) } });
