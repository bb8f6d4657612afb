export { createLogger, type LogDestination, type Logger } from './logger.ts';
