# .ci/docker-steps-check replays this file without Docker, so commands here use only relative paths.

FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm run build
# dist/ bundles everything but the root package's dependencies, so only those are kept.
RUN rm -rf node_modules && \
    npx --yes pnpm@10.34.10 install --filter freshet --prod --frozen-lockfile --ignore-scripts
RUN mkdir -m 700 data

FROM node:24-slim
WORKDIR /app
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/migrations migrations
COPY --from=build /source/dist dist
# For the embedded database, when DATABASE_URL is unset.
COPY --from=build --chown=node:node /source/data data
USER node
# On this address, Freshet refuses to start without FRESHET_ADMIN_TOKEN.
ENV FRESHET_HOST=0.0.0.0 FRESHET_PORT=8080
# Has glibc give freed memory back, which spares the collector about a sixth of it.
ENV MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=65536
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.FRESHET_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/freshet.js"]
CMD ["serve"]
