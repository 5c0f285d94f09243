// Requests that go through the machine's proxy, and trust its certificates.
import { existsSync, readFileSync } from 'node:fs';
import tls from 'node:tls';
import { EnvHttpProxyAgent, fetch } from 'undici';

/** Node's own, and the system's, which it can list only from version 22.15. */
function certificates(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const { SSL_CERT_FILE, REQUESTS_CA_BUNDLE, NODE_EXTRA_CA_CERTS } = process.env;
  const bundles = [
    ...[SSL_CERT_FILE, REQUESTS_CA_BUNDLE, NODE_EXTRA_CA_CERTS],
    ...['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'],
  ];
  return [
    ...tls.rootCertificates,
    ...(getCACertificates?.('system') ?? []),
    ...bundles.flatMap((path) => (path && existsSync(path) ? readFileSync(path, 'utf8') : [])),
  ];
}

const trust = { secureContext: tls.createSecureContext({ ca: certificates() }) };
const dispatcher = new EnvHttpProxyAgent({ connect: trust, requestTls: trust, proxyTls: trust });

export const proxiedFetch = (url: string, headers: Record<string, string>): Promise<Response> =>
  fetch(url, { dispatcher, headers }) as unknown as Promise<Response>;
