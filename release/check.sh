#!/usr/bin/env bash
# Uses what dist.sh made on each system, real or emulated, and holds their results against each other.
source "$(dirname "$0")/toolchain.sh"
use_wine
use_qemu
use_packagers
release=$PWD/release dist=$PWD/target/dist
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$dist"
sha256sum --check SHA256SUMS
find . -name 'bpcast-*' -size +30000000c | grep . && echo "error: over 30 MB" >&2 && exit 1

echo "== The archives"
cd "$scratch"
for target in $linux $arm; do tar --extract --file "$dist"/*-"$target".tar.gz; done
python -m zipfile --extract "$dist"/*-"$windows".zip .
mkdir systems
# Makes the command systems/$1 of the other arguments, with no Rust on its PATH.
add_system() {
    printf '#!/bin/bash\nPATH=/usr/bin:/bin exec env %s "$@"\n' "$(printf '%q ' "${@:2}")" >"systems/$1"
    chmod +x "systems/$1"
}
add_system linux "$PWD"/*-"$linux"/bpcast
add_system arm qemu-aarch64 "$PWD"/*-"$arm"/bpcast
add_system windows wine "$PWD"/*-"$windows"/bpcast.exe
add_system windows-without-avx2 WINELOADERNOEXEC=1 qemu-x86_64 -cpu Nehalem /usr/lib/wine/wine64 "$PWD"/*-"$windows"/bpcast.exe

for system in systems/*; do
    echo "-- ${system#*/}"
    mkdir -p "runs/${system#*/}"
    (cd "runs/${system#*/}" && "$release/try.sh" "$scratch/$system" 2>&1 | grep -E '^(The first|error)')
done
for run in runs/*; do
    diff --recursive --brief --exclude run.json runs/linux/results "$run/results"
    for system in systems/*; do
        [ "${system#*/}" != "${run#*/}" ] || continue
        echo "-- ${system#*/} verifies ${run#*/}"
        # The main job is slow to emulate, and its bytes are Linux's: the emulated systems verify that copy alone.
        "$system" verify "$run/results/沪深300 日线" 2>/dev/null
        case "$system $run" in
        systems/linux\ * | systems/windows\ * | *\ runs/linux) "$system" verify "$run/results/hidden_sweep" 2>/dev/null ;;
        esac
    done
done

echo "== The wheels"
# Installs the wheel for conda's platform $1 and pip's platforms $2... into a folder, with a Python to match.
install_wheel() {
    [ -d "$tools/python-$1" ] || micromamba create -qy -p "$tools/python-$1" --platform "$1" -c conda-forge python=3.11
    pip install --quiet --no-compile --target "$1" --python-version 3.11 --only-binary :all: "${@:3}" "$dist"/*"$2".whl
}
install_wheel linux-64 manylinux_2_17_x86_64
install_wheel linux-aarch64 manylinux_2_17_aarch64 --platform=manylinux_2_{17,28}_aarch64
install_wheel win-64 win_amd64 --platform=win_amd64
PYTHONPATH=linux-64 "$tools/python-linux-64/bin/python" "$release/try_wheel.py" | tee trained
PYTHONPATH=linux-aarch64 qemu-aarch64 "$tools/python-linux-aarch64/bin/python" "$release/try_wheel.py" | diff trained -
# Under Wine 8, Python does not start if a standard stream is a plain file, and NumPy needs Python's own C runtime.
: | PYTHONPATH=win-64 WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n" wine "$tools/python-win-64/python.exe" "$release/try_wheel.py" 2>&1 |
    diff --strip-trailing-cr trained -
echo "Every system gives the same bytes."
