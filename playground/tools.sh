# shellcheck shell=bash
# Finds or fetches the tools that `build`, `lint` and `test` need. They run in this folder.

WASM=wasm32-unknown-unknown

fail() {
  echo "$1" >&2
  exit 1
}

install_packages() {
  command -v npm > /dev/null || fail "The playground needs Node.js 20 or later: https://nodejs.org"
  if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
  fi
}

# The page's types are made from the engine's.
write_protocol() {
  cargo run --quiet --target-dir target --package daedal-protocol > src/protocol.ts
}

has_wasm_target() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM" ]
}

# Makes `cargo` one that can compile to WebAssembly, with the command's own versions of every crate.
find_wasm_toolchain() {
  command -v cargo > /dev/null || fail "The playground needs Rust: https://rustup.rs"
  cp ../Cargo.lock Cargo.lock
  if has_wasm_target || rustup target add "$WASM"; then
    return
  fi
  if [ ! -x .tools/bin/cargo ]; then
    command -v micromamba > /dev/null ||
      fail "Rust has no $WASM target here. Add it with: rustup target add $WASM"
    micromamba create --yes --quiet --prefix "$PWD/.tools" --channel conda-forge \
      rust=1.96.0 "rust-std-$WASM=1.96.0"
  fi
  export PATH="$PWD/.tools/bin:$PATH"
}
