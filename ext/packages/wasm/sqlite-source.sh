#!/bin/sh
# Makes SQLite's amalgamation from Debian's source package, in the folder given. The package lists
# are its own, so that the system stays as it is.
set -eu
mkdir -p "$1/apt/lists/partial" "$1/apt/sources"
cd "$1/apt"

for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
  [ ! -f "$file" ] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$file" > "sources/${file##*/}"
done
set -- -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/sources" \
  -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)"
# Other vendors' repositories often have no sources.
apt-get "$@" update || true
apt-get "$@" source sqlite3 > source.log

cd sqlite3-*/
{ ./configure && make sqlite3.c shell.c; } > make.log 2>&1 || { cat make.log; exit 1; }
cp shell.c sqlite3ext.h sqlite3.h sqlite3.c ../..
cd ../..
rm -rf apt
