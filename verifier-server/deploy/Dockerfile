# From the repository's root:
#   docker build -f verifier-server/deploy/Dockerfile -t jurat-verifier .
#   docker run -p 127.0.0.1:7047:7047 -v jurat:/data --stop-timeout 70 \
#       -e JURAT_ISSUER=https://verifier.example jurat-verifier

FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release -p jurat-verifier

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 jurat && install -d -o jurat -m 700 /data
COPY --from=build /source/target/release/jurat-verifier /usr/local/bin/
USER 10001
ENV JURAT_LISTEN=0.0.0.0:7047 JURAT_DATA_DIR=/data
VOLUME /data
EXPOSE 7047
ENTRYPOINT ["jurat-verifier"]
