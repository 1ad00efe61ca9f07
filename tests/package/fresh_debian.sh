# The README's two commands work on a minimal Debian.
. "$(dirname "$0")/debian_root.sh"
git -C "$source" archive --prefix=elemtune/ HEAD | tar -x -C root/root
expect 0 inside 'cd /root/elemtune && ./bootstrap tune --budget 10'
shows Tuned
expect 0 inside 'cd /root/elemtune && ./bootstrap test'
