# shellcheck shell=bash
# What the scripts for the npm package and the playground share. Source common.sh first.

# shellcheck disable=SC2154 # common.sh sets `root`.
js_source=$root/bindings/js
js_build=$root/build/js
PATH=$js_source/node_modules/.bin:$PATH

# libtuff-io's libraries must be compiled for WebAssembly too.
fetch_library_sources() {
    local library folder
    mkdir -p "$js_build/sources"
    for library in zlib cjson lz4; do
        [[ ! -d $js_build/sources/$library ]] || continue
        folder=$(debian_source "$library")
        ln -sfn "$folder" "$js_build/sources/$library"
    done
}

install_node_modules() {
    need nodejs npm
    if [[ ! $js_source/node_modules/.package-lock.json -nt $js_source/package-lock.json ]]; then
        echo "Installing the npm packages" >&2
        (cd "$js_source" && quietly npm ci --ignore-scripts)
    fi
}

# Leaves the package's files in bindings/js/dist.
build_package() {
    need cmake ninja-build clang lld wasi-libc libclang-rt-dev-wasm32 gcc libxxhash-dev
    install_node_modules
    fetch_library_sources
    quietly cmake -S "$js_source/native" -B "$js_build/wasm" -G Ninja \
        --toolchain "$js_source/native/wasm32.cmake"
    esbuild "$js_source/generator/main.ts" --bundle --platform=node --format=esm \
        --log-level=warning --outfile="$js_build/generator.mjs"
    node "$js_build/generator.mjs" "$root" "$js_build/wasm"
    build js/wasm tuff_module
    rm -rf "$js_source/dist"
    tsc --project "$js_source"
    cp "$js_build/wasm/tuff.wasm" "$js_source/dist"
}

# Leaves the playground in build/js/playground.
build_playground() {
    local site=$js_build/playground
    rm -rf "$site"
    esbuild "$js_source/playground/main.ts" --bundle --minify --format=esm --log-level=warning \
        --outfile="$site/playground.js"
    cp "$js_source"/playground/{index.html,style.css} "$js_source/dist/tuff.wasm" "$site"
    cat "$root/LICENSE" "$js_source/node_modules/three/LICENSE" <(library_notices) >"$site/NOTICES.txt"
}

# Leaves the tarball in build/js, and prints its path.
pack_package() {
    local staging=$js_build/package
    rm -rf "$staging" "$js_build"/tuff-*.tgz
    mkdir -p "$staging"
    cp -r "$js_source"/{dist,package.json,README.md} "$root/LICENSE" "$staging"
    library_notices >"$staging/dist/NOTICES.txt"
    (cd "$staging" && npm pkg delete devDependencies && quietly npm pack --pack-destination "$js_build")
    echo "$js_build"/tuff-*.tgz
}

# The licences of the libraries that are compiled into the module.
library_notices() {
    local sources=$js_build/sources
    printf 'tuff.wasm holds code from zlib, cJSON, LZ4, xxHash and wasi-libc.\n\n'
    sed '/\*\//q' "$sources/zlib/zlib.h"
    cat "$sources/cjson/LICENSE" "$sources/lz4/lib/LICENSE"
    sed '/\*\//q' "$js_build/wasm/include/xxhash.h"
    cat /usr/share/doc/wasi-libc/copyright 2>/dev/null || true
}

# link_native PRESET SOURCE PROGRAM: builds a program on that preset's kernel and built-in worlds.
link_native() {
    local native=$root/build/$1
    "${CC:-cc}" -std=c11 -O2 -Wall -Wextra -I "$root/include" -I "$native/include" -I "$root/tools" \
        "$2" "$native/lib/libtuff_demo.a" "$native/lib/libtuff.a" -lm -o "$3"
}
