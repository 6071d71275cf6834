# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts here. Installs, with Debian's packages and in target/cross, what it takes to build for
# other systems and to run their programs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/target/cross
mkdir -p "$tools"

linux=x86_64-unknown-linux-gnu
arm=aarch64-unknown-linux-gnu
windows=x86_64-pc-windows-gnu

need() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300)
    [ "$EUID" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install --no-install-recommends "$@"
}

# A C compiler and Rust's standard library for the target $1.
use_target() {
    case $1 in
    "$arm")
        need gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        ;;
    "$windows") need gcc-mingw-w64-x86-64-win32 ;;
    esac
    has_std "$1" && return
    # Once rustup has failed it is not asked again: without a network it may only time out.
    local copy
    copy=$tools/rust-$(rust_version)
    [ ! -d "$copy" ] && timeout 180 rustup target add "$1" && return
    [ -d "$copy" ] || copy_rust "$copy"
    PATH=$copy/bin:$PATH
    has_std "$1" || build_std "$1" "$copy/lib/rustlib"
}

has_std() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

rust_version() { rustc --version | cut -d' ' -f2; }

# Copies the installed Rust to $1, and adds the source of its standard library from conda-forge.
copy_rust() {
    rm -rf "$1.part"
    micromamba create -qy -p "$1.part" -c conda-forge --no-deps "rust-src=$(rust_version)"
    cp -a "$(rustc --print sysroot)"/{bin,lib} "$1.part"
    mv "$1.part" "$1"
}

# Builds the standard library for the target $1 into the folder $2. It is built apart from the workspace, so that the
# workspace needs no unstable flag.
build_std() (
    cd "$(mktemp -d)"
    trap 'rm -rf "$PWD"' EXIT
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=out
    built=out/$1/release/deps
    cargo init --quiet --lib --vcs none --name empty
    cargo build --quiet --release --target "$1" -Zbuild-std=std,panic_unwind,test
    if [ "$1" = "$windows" ]; then
        for name in rsbegin rsend; do
            rustc -O --target "$1" --emit obj -o "$built/$name.o" "$2/src/rust/library/rtstartup/$name.rs"
        done
    fi
    rm "$built"/*empty*
    mkdir -p "$2/$1"
    mv "$built" "$2/$1/lib"
)

# maturin, and zig, which can link against an older glibc than this machine's.
use_packagers() {
    [ -d "$tools/venv" ] || python3 -m venv "$tools/venv"
    "$tools/venv/bin/pip" install --quiet --requirement release/requirements.txt
    PATH=$tools/venv/bin:$PATH
}

use_qemu() {
    need qemu-user libc6-arm64-cross libgcc-s1-arm64-cross
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
}

# A Wine prefix of our own, in which Rust's programs can start.
use_wine() {
    need wine wine64 gcc-mingw-w64-x86-64-win32
    export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    [ -d "$WINEPREFIX" ] || wine winecfg -v win10

    # Rust's standard library imports ProcessPrng, which Wine 8 lacks.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -O2 -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
}
