# Makes ./root a minimal Debian, which fetches its packages as this machine does.
. "$(dirname "$0")/../test.sh"
source=$1
[ "$(id -u)" -eq 0 ] || skip "it needs root, for chroot"
"$source/tools/install-packages" chroot

mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
expect 0 debootstrap --variant=minbase bookworm root "$mirror"
cp -r /etc/apt/apt.conf.d root/etc/apt/
cp /etc/hosts /etc/resolv.conf root/etc/

inside() {
    unshare --mount sh -c 'mount -t proc proc root/proc && mount --rbind /sys root/sys &&
        mount --rbind /dev root/dev && exec chroot root env -u XDG_DATA_HOME -u XDG_DATA_DIRS \
        HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive sh -ec "$0"' "$1"
}
