import 'reflect-metadata';
import { createHash, KeyObject, type webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** Makes a new certificate authority. `ca` is its root certificate, in PEM. */
export async function makeAuthority() {
  const generate = () => crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const rootKeys = await generate();
  const common = {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 30 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: 'CN=Jurat sample root',
    keys: rootKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });

  async function issue(names: string[]) {
    const keys = await generate();
    const leaf = await x509.X509CertificateGenerator.create({
      ...common,
      subject: 'CN=Jurat sample site',
      issuer: root.subject,
      publicKey: keys.publicKey,
      signingKey: rootKeys.privateKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension(
          names.map((value) => ({ type: 'dns' as const, value })),
        ),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      ],
    });
    const key = KeyObject.from(keys.privateKey as webcrypto.CryptoKey);
    return {
      cert: leaf.toString('pem'),
      key: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
      /** The hash by which Chromium can be told to accept this one certificate. */
      spki: createHash('sha256').update(Buffer.from(leaf.publicKey.rawData)).digest('base64'),
    };
  }
  return { ca: `${root.toString('pem')}\n`, issue };
}

/** One certificate for these names, under a root of its own. */
export async function makeCredentials(names: string[]) {
  const { ca, issue } = await makeAuthority();
  return { ca, ...(await issue(names)) };
}
