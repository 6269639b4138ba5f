#!/bin/sh
# Build dist/greenroom/ and its archive: Greenroom with its own Python and libraries.
# Usage: packaging/linux/build_bundle.sh [PYTHON]. Needs g++, binutils, and a Debian with debian-packages.txt installed.
# The bundle runs on systems at least as new as the one that built it.
set -eu
cd "$(dirname "$0")/../.."
work=$PWD/build/bundle
bundle=dist/greenroom

"${1:-python$(cat .python-version)}" -m venv --clear "$work/env"
"$work/env/bin/pip" install --quiet pyinstaller .
# Python may bring newer libraries than the system's, such as expat, and the bundle holds one of each name.
LD_LIBRARY_PATH=$("$work/env/bin/python" -c 'import sysconfig; print(sysconfig.get_config_var("LIBDIR"))') \
    "$work/env/bin/pyinstaller" --noconfirm --clean --log-level WARN --workpath "$work" packaging/linux/greenroom.spec

# Only where it gains: stripping can break the libraries that wheels have relinked.
(cd "$bundle/_internal" && find libpython3* python3* ai_edge_litert av llvmlite maxflow numba PIL \
    -type f -name '*.so*' -exec strip --strip-unneeded {} +)

for file in install.sh greenroom.desktop greenroom.service greenroom.svg org.greenroom.Greenroom.metainfo.xml \
    modprobe.d modules-load.d; do
    cp -r "packaging/linux/$file" "$bundle"
done

# The wheels' licences are in their *.dist-info folders. These are for Qt, Python and the system's libraries.
cp LICENSE NOTICE.md "$bundle"
mkdir "$bundle/licences"
cp /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/LGPL-3 /usr/share/common-licenses/GPL-2 "$bundle/licences"
cp "$("$work/env/bin/python" -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/LICENSE.txt" "$bundle/licences/python"
# This fails for a library that is from no package, and so would go without its licence.
find "$bundle/_internal" -maxdepth 1 -type f -name 'lib*' ! -name 'libpython*' -printf '*/%f\n' |
    xargs dpkg-query --search >"$work/owners"
cut -d: -f1 "$work/owners" | sort -u | while read -r package; do
    cp "/usr/share/doc/$package/copyright" "$bundle/licences/$package"
done

archive=dist/greenroom-linux-$(uname -m).tar.gz
tar --create --gzip --owner 0 --group 0 --file "$archive" --directory dist greenroom
du -sh "$bundle" "$archive"
