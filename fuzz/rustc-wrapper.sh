#!/bin/sh
# Builds arithmetic and the harness without coverage counters. There they would only slow every
# input down, and reward the fuzzer for noise.
case "$CARGO_PKG_NAME" in
  aes* | blake3 | cmov | crypto-bigint | ctutils | *-dalek | ghash | keccak | p256 | p384 | polyval | \
    prime* | rsa | scraper | sha2 | subtle | tari* | zeroize | jurat-circuits | jurat-primitives) plain=yes ;;
esac
[ "$CARGO_CRATE_NAME" = jurat_fuzz ] && plain=yes
for argument; do
  shift
  [ "$plain" ] && [ "$argument" = -Cpasses=sancov-module ] || set -- "$@" "$argument"
done
exec "$@"
