import '../noEval';
import { mount } from 'svelte';
import App from './App.svelte';
import './app.css';

mount(App, { target: document.body });
if (location.hash === '#/automation') void import('./automation');
