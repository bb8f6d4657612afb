import { dialableUrl, readSettings } from '@freshet/base/settings';

/** Where the feeds service of these settings answers, and the token to show it. */
export function readClientSettings(env: NodeJS.ProcessEnv): { baseUrl: string; token: string | undefined } {
  const token =
    env.FRESHET_TOKEN?.trim() || env.FRESHET_ADMIN_TOKEN?.trim() || env.FRESHET_READ_TOKEN?.trim() || undefined;
  // The other settings, and the rule that a server open to the network needs an admin token, bind only servers.
  const { host, port } = readSettings({
    FRESHET_HOST: env.FRESHET_HOST,
    FRESHET_PORT: env.FRESHET_PORT,
    FRESHET_ADMIN_TOKEN: 'unused',
  });
  return { baseUrl: env.FRESHET_URL?.trim() || dialableUrl(host, port), token };
}
