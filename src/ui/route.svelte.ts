// The address is the hash, so that every screen has a URL on any static host.
function read() {
  const { pathname, searchParams } = new URL(location.hash.replace(/^#\/*/, '/'), 'http://route');
  const [, screen = '', id = ''] = pathname.split('/');
  return { screen, id, query: Object.fromEntries(searchParams) as Partial<Record<string, string>> };
}

export const route = $state(read());
addEventListener('hashchange', () => Object.assign(route, read()));

export function linkTo(path: string, query: Record<string, string> = {}): string {
  const pairs = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return `#/${path}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}`;
}

/** The present address, with some of its query changed. */
export function linkWith(changes: Record<string, string>): string {
  const path = route.id ? `${route.screen}/${route.id}` : route.screen;
  return linkTo(path, { ...(route.query as Record<string, string>), ...changes });
}

export function goTo(...where: Parameters<typeof linkTo>): void {
  location.hash = linkTo(...where);
}
