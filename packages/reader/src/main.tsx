import { render } from 'preact';
import { App } from './app.tsx';
import './styles/index.css';

render(<App />, document.body);

// Browsers offer service workers only on https and localhost. Elsewhere the page itself needs the server to load.
navigator.serviceWorker?.register('service-worker.js').catch((cause) => console.warn('No offline start:', cause));
