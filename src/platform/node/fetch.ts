// Requests that go through the machine's proxy, and trust its certificates.
import { existsSync, readFileSync } from 'node:fs';
import { setGlobalProxyFromEnv } from 'node:http';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';

/** The bundles that Python's tools are told to trust. */
const bundles = [process.env.SSL_CERT_FILE, process.env.REQUESTS_CA_BUNDLE].flatMap((path) =>
  path && existsSync(path) ? readFileSync(path, 'utf8') : [],
);
setDefaultCACertificates([...getCACertificates(), ...getCACertificates('system'), ...bundles]);
setGlobalProxyFromEnv();

export const proxiedFetch = (url: string, headers: Record<string, string>): Promise<Response> =>
  fetch(url, { headers });
