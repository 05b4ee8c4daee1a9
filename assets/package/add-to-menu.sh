#!/bin/sh
# Puts this copy of Hulldown in your desktop's menu. Run it again if you move the folder.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp -f "$here/hulldown.svg" "$data/icons/hicolor/scalable/apps/"

# A desktop entry escapes these once for its quotes, and the backslashes again for its strings.
program=$(printf '%s/hulldown' "$here" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
  grep -v '^Exec=' "$here/hulldown.desktop"
  printf 'Exec="%s"\n' "$program"
} >"$data/applications/hulldown.desktop"
echo "Hulldown is in the menu. To take it out, delete $data/applications/hulldown.desktop"
