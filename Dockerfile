# docker build --build-arg VERSION="$(git describe --tags --always)" -t garner .
FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=devel
RUN --mount=type=cache,target=/root/.cache/go-build \
    go run ./internal/release -version "$VERSION" -bare -out /out "$TARGETOS/$TARGETARCH"
RUN mkdir -p /empty/data && mkdir -m 1777 /empty/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty/ /
# The time zones are in the program.
COPY --from=build /out/ /src/LICENSE /
USER 65532:65532
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["/garner"]
