FROM node:24-slim AS build
WORKDIR /app
COPY . .
# Installing also builds dist/.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/demo demo
RUN chmod +x dist/cli.js && ln -s /app/dist/cli.js /usr/local/bin/reins && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production REINS_HOME=/data
USER node
VOLUME /data
EXPOSE 4000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4000/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["reins"]
CMD ["serve", "--host", "0.0.0.0"]
