# shellcheck shell=bash
# What the scripts share: finding the checkout, installing packages and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Compilers on macOS do not look in Homebrew's folders by themselves.
if [[ $OSTYPE == darwin* ]] && command -v brew >/dev/null; then
    prefix=$(brew --prefix)
    export CPATH=$prefix/include${CPATH:+:$CPATH} CMAKE_PREFIX_PATH=$prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
fi

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

need_bash_4() {
    ((BASH_VERSINFO[0] >= 4)) || die "this script needs bash 4 or later (on macOS: brew install bash)"
}

# Prints the comment at the top of the calling script, if asked for help.
answer_help() {
    if [[ ${1-} == -h || ${1-} == --help ]]; then
        sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
        exit 0
    fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    if ((status != 0)); then
        printf '%s\n' "$output" >&2
    fi
    return "$status"
}

# The CMake option for a build that is only made to be run here: no AVX-512 if the CPU has none.
avx512_if_it_runs() {
    if [[ -r /proc/cpuinfo ]] && ! grep -qw avx512f /proc/cpuinfo; then
        echo -DTUFF_AVX512=OFF
    else
        echo -DTUFF_AVX512=ON
    fi
}

# The same, and no AVX2 beside AVX-512. Each back end takes as long to build as the rest of Tuff.
only_the_widest() {
    if [[ $(avx512_if_it_runs) == *ON ]]; then
        echo -DTUFF_AVX2=OFF
    else
        echo -DTUFF_AVX512=OFF
    fi
}

# configure PRESET [CMAKE_OPTION...]
configure() {
    local preset=$1
    shift
    quietly cmake -S "$root" --preset "$preset" "$@"
}

# build PRESET [TARGET...]. Progress goes to standard error.
build() {
    local preset=$1
    shift
    NINJA_STATUS='[%f/%t] ' cmake --build "$root/build/$preset" \
        --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" \
        --target "${@:-all}" >&2
}
