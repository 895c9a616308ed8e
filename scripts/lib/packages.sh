# shellcheck shell=bash
# Finds out which Debian packages are missing and installs them. A package counts as present when
# what it provides is there, however it got there.

kernel_packages=(gcc libc6-dev cmake ninja-build libsimde-dev)
command_packages=("${kernel_packages[@]}" pkg-config libcjson-dev zlib1g-dev liblz4-dev libxxhash-dev
    libstb-dev)
test_packages=("${command_packages[@]}" libcriterion-dev python3)
# shellcheck disable=SC2034 # The scripts that source this file use it.
all_target_packages=("${test_packages[@]}" g++ libbenchmark-dev)

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    has_command "${CC:-cc}" && "${CC:-cc}" -M -x c -include "$1" /dev/null >/dev/null 2>&1
}

has_package() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    g++) has_command "${CXX:-c++}" ;;
    ninja-build) has_command ninja ;;
    binutils) has_command nm ;;
    dpkg-dev) has_command dpkg-shlibdeps ;;
    wine64) compgen -G '/usr/lib/wine/wine64' >/dev/null || has_command wine64 ;;
    libz-mingw-w64-dev) [[ -f /usr/x86_64-w64-mingw32/include/zlib.h ]] ;;
    lld) has_command lld-link ;;
    clang-tools) compgen -G '/usr/lib/llvm-*/bin/clang-cl' >/dev/null ;;
    llvm) has_command llvm-lib ;;
    qemu-user) has_command qemu-aarch64 ;;
    gcc-aarch64-linux-gnu) has_command aarch64-linux-gnu-gcc ;;
    gcc-mingw-w64-x86-64-win32) has_command x86_64-w64-mingw32-gcc ;;
    libc6-dev-arm64-cross) [[ -f /usr/aarch64-linux-gnu/include/stdio.h ]] ;;
    libc6-dev) has_header stdio.h ;;
    libsimde-dev) has_header simde/simde-common.h ;;
    libcjson-dev) has_header cjson/cJSON.h ;;
    zlib1g-dev) has_header zlib.h ;;
    liblz4-dev) has_header lz4.h ;;
    libxxhash-dev) has_header xxhash.h ;;
    libstb-dev) has_header stb/stb_image_write.h || has_header stb_image_write.h ;;
    libcriterion-dev) has_header criterion/criterion.h ;;
    libbenchmark-dev) has_header benchmark/export.h ;;
    libomp-dev) clang -M -x c -include omp.h /dev/null >/dev/null 2>&1 ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null ;;
    wasi-libc) clang --target=wasm32-wasi -M -x c -include wasi/api.h /dev/null >/dev/null 2>&1 ;;
    libclang-rt-dev-wasm32)
        [[ -f $(clang --target=wasm32-wasi -print-libgcc-file-name 2>/dev/null) ]] ;;
    nodejs) has_command node ;;
    python3-*) /usr/bin/python3 -c "import ${1#python3-}" 2>/dev/null ;;
    *) has_command "$1" ;;
    esac
}

install_packages() {
    local as_root=()
    if ((EUID != 0)); then
        has_command sudo || return 1
        as_root=(sudo)
    fi
    echo "Installing $*" >&2
    # An unreachable source fails the update, though the packages may come from another.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >&2 </dev/null
}

# need PACKAGE...: installs those that are missing, or says what to install and exits.
need() {
    local package missing=()
    if [[ -n ${TUFF_PACKAGE_LOCK-} ]]; then
        # A script that runs beside this one may be half way through installing.
        (flock 9 && TUFF_PACKAGE_LOCK='' need "$@") 9>"$TUFF_PACKAGE_LOCK" || exit
        return
    fi
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    if ((${#missing[@]} > 0)) && ! { has_command apt-get && install_packages "${missing[@]}"; }; then
        die "install these packages, named here as in Debian, and run it again: ${missing[*]}"
    fi
}

# debian_source PACKAGE: prints the folder of its patched sources, fetched once into build/sources.
debian_source() {
    # shellcheck disable=SC2154 # common.sh sets root.
    local store=$root/build/sources list
    if [[ ! -d $store/$1 ]]; then
        has_command apt-get || die "put the sources of $1 in $store/$1, and run it again"
        need dpkg-dev
        rm -rf "$store/$1.part" "$store/apt/$1"_*
        mkdir -p "$store/apt/lists/partial" "$store/apt/parts"
        for list in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
            [[ ! -f $list ]] ||
                sed 's/^Types: .*/Types: deb-src/; s/^deb /deb-src /' "$list" >"$store/apt/parts/${list##*/}"
        done
        local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$store/apt/parts"
            -o "Dir::State::Lists=$store/apt/lists" -o "Dir::Cache=$store/apt")
        quietly "${apt[@]}" update || true
        # Some mirrors have sources for the release alone, and not for its security updates.
        local release fetch=("${apt[@]}" source --download-only)
        release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
        (cd "$store/apt" && { "${fetch[@]}" "$1" &>/dev/null || quietly "${fetch[@]}" "$1/$release"; }) ||
            die "cannot fetch the sources of $1"
        quietly dpkg-source --extract "$store/apt/$1"_*.dsc "$store/$1.part" || die "cannot unpack $1"
        mv "$store/$1.part" "$store/$1"
    fi
    echo "$store/$1"
}
