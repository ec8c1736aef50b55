# shellcheck shell=bash
# Functions that find or install what WebAssembly is built with. They are called from the project's root.

tools=$PWD/target/ci-tools

fail() {
    echo "error: $*" >&2
    exit 1
}

# A Rust with the standard libraries of other targets, from conda-forge, for where rustup can add none.
use_cross_toolchain() {
    local toolchain=${WASM_TOOLCHAIN:-$tools/cross}
    [ -d "$toolchain" ] || micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge \
        {rust,rust-std-wasm32-unknown-unknown,rust-std-x86_64-pc-windows-msvc}=1.96.0
    export PATH=$toolchain/bin:$PATH
}

use_wasm_toolchain() {
    if [ -z "${WASM_TOOLCHAIN:-}" ] && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown 2> /dev/null)" ]; then
        return
    elif [ -d "${WASM_TOOLCHAIN:-}" ] || command -v micromamba > /dev/null; then
        echo "Using the Rust of conda-forge in ${WASM_TOOLCHAIN:-$tools/cross}, which is installed if it is not there." >&2
        use_cross_toolchain
    else
        fail "Rust with WebAssembly is missing. Install rustup, and run: rustup target add wasm32-unknown-unknown"
    fi
}

# The program must be of the very version that the manifest $1 has locked.
use_wasm_bindgen() {
    local version
    version=$(cargo pkgid --manifest-path "$1" wasm-bindgen | cut -d@ -f2)
    export PATH=$tools/bin:$PATH
    [ "$(wasm-bindgen --version 2> /dev/null)" != "wasm-bindgen $version" ] || return 0
    echo "Installing wasm-bindgen $version in $tools." >&2
    cargo install --quiet --debug --force --root "$tools" --bin wasm-bindgen "wasm-bindgen-cli@$version"
}

use_node() {
    command -v npm > /dev/null || fail "Node.js 20.19 or later is missing, or its npm."
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(+(major * 100 + minor < 2019))' ||
        fail "Node.js $(node --version) is too old: 20.19 or later is needed."
    [ web/node_modules/.package-lock.json -nt web/package-lock.json ] ||
        npm ci --prefix web --loglevel error --no-audit --no-fund
}
