# .ci/docker-steps-check replays this file without Docker, so commands here use only relative paths.

FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm run build
# dist/ bundles everything but the root package's dependencies, so only those are kept.
RUN rm -rf node_modules && \
    npx --yes pnpm@10.34.10 install --filter freshet --prod --frozen-lockfile --ignore-scripts
RUN mkdir -m 700 data && mkdir bin && ln -s ../dist/freshet.js bin/freshet

FROM node:24-slim
# For the text in SVG pictures.
RUN apt-get update && apt-get install --yes --no-install-recommends fontconfig-config fonts-dejavu-core && \
    rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/migrations migrations
COPY --from=build /source/dist dist
COPY --from=build /source/bin bin
# The one folder that Freshet may write. It holds the embedded database, and a backup that is named without a path.
COPY --from=build --chown=node:node /source/data data
VOLUME /app/data
WORKDIR /app/data
USER node
ENV PATH=/app/bin:$PATH FRESHET_DATA_DIR=/app/data
# On this address, Freshet refuses to start without FRESHET_ADMIN_TOKEN.
ENV FRESHET_HOST=0.0.0.0 FRESHET_PORT=8080 FRESHET_COLLECTOR_PORT=8081
# Has glibc give freed memory back, which spares the collector about a sixth of it.
ENV MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=65536
EXPOSE 8080
# Either port will do, since a container may run only one of the services.
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m \
    CMD ["node", "-e", "const { FRESHET_PORT, FRESHET_COLLECTOR_PORT } = process.env; \
        const ask = (port) => fetch(`http://127.0.0.1:${port}/readyz`); \
        ask(FRESHET_PORT).catch(() => ask(FRESHET_COLLECTOR_PORT)).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["freshet"]
CMD ["serve"]
