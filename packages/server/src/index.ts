export { CHEAP_COMPRESSION, encodeJson, type HttpRequest, type HttpResponse, sendText, sendWithEtag } from './http.ts';
export { ListenError } from './listener.ts';
export type { BareExchange, Exchange, Route } from './routes.ts';
export { type Server, startServer } from './server.ts';
export { uploadOf } from './upload.ts';
