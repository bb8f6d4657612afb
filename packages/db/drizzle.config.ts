export default {
  dialect: 'postgresql',
  schema: 'packages/db/src/schema/*.ts',
  out: 'migrations',
};
