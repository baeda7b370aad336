import { signedInAccount } from '../../signed-in.js';

export async function GET() {
  return Response.json({ cards: (await signedInAccount()).cards });
}
