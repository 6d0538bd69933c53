#!/bin/sh
# Adds the bundle that holds this script to the user's application menu.
set -eu
here=$(dirname "$(readlink -f "$0")")
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications"

# A desktop entry escapes once for its quoting and again for its strings, and doubles %.
program=$(printf %s "$here/chunkstudio" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/chunkstudio.desktop"
    printf 'Exec="%s" %%F\nIcon=%s\n' "$program" "$here/chunkstudio.png"
} > "$share/applications/chunkstudio.desktop"
echo "Added $share/applications/chunkstudio.desktop. Delete that file to undo this."
