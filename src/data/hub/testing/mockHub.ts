// Behaves as the hub does: small files are served whole, large ones by a redirect to another origin
// that takes ranges, and both send CORS headers.
import { once } from 'node:events';
import { createServer } from 'node:http';

async function listen(handle) {
  const server = createServer((request, response) => {
    response
      .setHeader('Access-Control-Allow-Origin', '*')
      .setHeader('Access-Control-Allow-Headers', 'range')
      .setHeader('Access-Control-Expose-Headers', 'Content-Range');
    if (request.method === 'OPTIONS') response.end();
    else handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

/** `files` is by path, such as `owner/name/resolve/main/config.json`. */
export async function mockHub(files) {
  const hub = {
    url: '',
    sent: [],
    ignoresRanges: false,
    fault: (_path, _start) => undefined,
    close: () => {},
  };
  const cdn = await listen((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    const bytes = Buffer.from(files[path]);
    const [, start = 0, last = bytes.length - 1] =
      (!hub.ignoresRanges && /(\d+)-(\d+)/.exec(request.headers.range ?? '')?.map(Number)) || [];
    const fault = hub.fault(path, start);
    if (typeof fault === 'number') return response.writeHead(fault).end();
    if (fault?.status) return response.writeHead(fault.status, fault.headers).end(fault.body);
    const part = bytes.subarray(start, last + 1);
    const ranged = request.headers.range && !hub.ignoresRanges;
    response.writeHead(ranged ? 206 : 200, {
      'Content-Length': part.length,
      ...(ranged && {
        'Content-Range': `bytes ${start}-${start + part.length - 1}/${bytes.length}`,
      }),
    });
    if (fault === 'drop') return response.destroy();
    hub.sent.push({ path, start, bytes: part.length });
    response.end(part);
  });
  const front = await listen((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    const known = Object.keys(files).some(
      (name) => name.split('/resolve/')[0] === path.split('/resolve/')[0],
    );
    if (!(path in files)) response.writeHead(known ? 404 : 401).end();
    else if (/^api\/|\.(json|txt)$/.test(path)) response.end(files[path]);
    else response.writeHead(302, { Location: cdn.url + request.url }).end();
  });
  hub.url = front.url;
  hub.close = () => [cdn, front].forEach(({ server }) => server.close().closeAllConnections());
  return hub;
}
