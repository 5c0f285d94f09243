if (location.hash === '#/automation') await import('./automation');
export {};
