#!/usr/bin/env bash
# dist.sh [TARGET...]: an archive and a wheel for each target, and their checksums, in target/dist.
source "$(dirname "$0")/toolchain.sh"
[ $# -gt 0 ] || set -- $linux $arm $windows
glibc=2.17
use_packagers
zig=$(python -c 'import ziglang; print(ziglang.__path__[0])')
rust_licences=$(rustc --print sysroot)/share/doc/rust
host=$(rustc --print host-tuple)
version=$(cargo pkgid --package bpcast | sed 's/.*[@#]//')
dist=$PWD/target/dist
stage=$tools/stage
rm -rf "$dist"
mkdir -p "$dist"

# Sets the flags for the last step of a build for $1, and the licences of what that step links in. Only that step has
# flags of its own, so the archive, the wheel and a plain `cargo build --release` share all that comes before.
choose_linker() {
    link=(-C strip=symbols) platform=off runtime=()
    case $1 in
    *-linux-gnu)
        local linker=$tools/link-$1
        printf '#!/bin/sh\nexec cargo-zigbuild zig cc -- -target %s "$@"\n' "${1/-unknown/}.$glibc" >"$linker"
        chmod +x "$linker"
        link+=(-C "linker=$linker") platform=manylinux_${glibc/./_}
        runtime=("$zig"/{LICENSE,lib/libunwind/LICENSE.TXT,lib/libc/glibc/LICENSES})
        ;;
    "$windows") runtime=(/usr/share/doc/{mingw-w64-common,gcc-mingw-w64-base}/copyright) ;;
    esac
}

# Writes the licences of the package $1 into the folder $2.
add_licences() {
    cp LICENSE "$2"
    cp "$rust_licences/COPYRIGHT-library.html" "$2/LICENSES-RUST.html"
    python release/licences.py "$1" "$target" "$rust_licences/licenses" ${runtime+"${runtime[@]}"} >"$2/LICENSES-THIRD-PARTY.txt"
}

make_archive() {
    local name=bpcast-$version-$target program=bpcast format=gztar
    [ "$target" != "$windows" ] || program=bpcast.exe format=zip
    cargo rustc --locked --release ${cross:+--target "$cross"} --bin bpcast -- "${link[@]}"
    mkdir "$stage/$name"
    cp -R "${CARGO_TARGET_DIR:-target}/$cross/release/$program" README*.md CHANGELOG.md docs experiments "$stage/$name"
    add_licences bpcast "$stage/$name"
    python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "$dist/$name" $format "$stage" "$name"
}

make_wheel() {
    maturin build --release ${cross:+--target "$cross"} --compatibility "$platform" --out "$stage" -- "${link[@]}"
    wheel unpack --dest "$stage" "$stage"/*.whl
    add_licences bpcast-python "$stage/bpcast-$version/bpcast-$version.dist-info/licenses"
    wheel pack --dest-dir "$dist" "$stage/bpcast-$version"
}

for target; do
    cross=${target#"$host"} # empty for this machine's own target
    rm -rf "$stage"
    mkdir "$stage"
    use_target "$target"
    choose_linker "$target"
    make_archive
    make_wheel
done
cd "$dist"
sha256sum bpcast-* | tee SHA256SUMS
