import '../noEval';
import { mount } from 'svelte';
import { browserPlatform } from '../platform/browser';
import { setPlatform } from '../platform/platform';
import App from './App.svelte';
import './app.css';

setPlatform(browserPlatform(new URL('.', location.href)));
mount(App, { target: document.body });
if (location.hash === '#/automation') void import('./automation');
