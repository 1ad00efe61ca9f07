# In a minimal Debian root: the README's commands, and then the .deb in a second root.
. "$(dirname "$0")/../test.sh"
source=$1
[ "$(id -u)" -eq 0 ] || skip "it needs root, for chroot"
"$source/tools/install-packages" chroot

# The new root fetches its packages as this machine does.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
expect 0 debootstrap --variant=minbase bookworm builder "$mirror"
cp -r /etc/apt/apt.conf.d builder/etc/apt/
cp /etc/hosts /etc/resolv.conf builder/etc/
cp -a builder user

inside() { # inside ROOT COMMAND
    unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --rbind /sys "$0/sys" &&
        mount --rbind /dev "$0/dev" && exec chroot "$0" env -u XDG_DATA_HOME -u XDG_DATA_DIRS \
        HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive sh -ec "$1"' "$@"
}

git -C "$source" archive --prefix=elemtune/ HEAD | tar -x -C builder/root
expect 0 inside builder 'cd /root/elemtune && ./bootstrap tune --budget 10'
shows Tuned
expect 0 inside builder 'cd /root/elemtune && ./bootstrap test'
expect 0 inside builder 'cd /root/elemtune && tools/install-packages package && cd build && cpack'
ls builder/root/elemtune/build/elemtune-*.tar.gz

cp builder/root/elemtune/build/elemtune_*.deb "$source/examples/link/main.c" user/root/
expect 0 inside user 'cd /root && apt-get update &&
    apt-get install -y --no-install-recommends ./elemtune_*.deb gcc libc6-dev pkg-config &&
    elemtune tune --op sin --dtype f32 && cc main.c $(pkg-config --cflags --libs elemtune) && ./a.out'
shows "table: /root/.local/share/elemtune/tables/"
