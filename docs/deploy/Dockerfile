# From the root of the repository: docker build -f docs/deploy/Dockerfile -t minlog2-cleanup .
FROM golang:1.27 AS build
WORKDIR /src
COPY . .
RUN make build

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/minlog2-cleanup /minlog2-cleanup
USER 65532:65532
ENTRYPOINT ["/minlog2-cleanup"]
