import { render } from 'preact';

render(<h1>Freshet</h1>, document.body);
