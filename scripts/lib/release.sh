# shellcheck shell=bash
# Builds release 1.0 from this checkout's history, once, for the scripts that compare with it.

release_commit=13ee591
# shellcheck disable=SC2154 # common.sh sets root.
release=$root/build/release-1.0

# Leaves its files in $release/source, and its libraries and command in $release/build.
build_release_1_0() {
    [[ ! -f $release/built ]] || return 0
    need git
    git -C "$root" cat-file -e "$release_commit^{commit}" 2>/dev/null ||
        die "release 1.0 is built from commit $release_commit, which this copy lacks." \
            "Use a full clone, or run: git fetch --unshallow"
    echo "Building release 1.0 in $release" >&2
    mkdir -p "$release/source"
    git -C "$root" archive "$release_commit" | tar -x -C "$release/source"
    quietly cmake -S "$release/source" -B "$release/build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        "$(avx512_if_it_runs)"
    build release-1.0/build
    touch "$release/built"
}
