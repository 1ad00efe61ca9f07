# The .deb installs on a minimal Debian, where a user who is not root tunes and links.
grep -qx VERSION_CODENAME=bookworm /etc/os-release || exit 77 # a .deb suits the release that built it
. "$(dirname "$0")/debian_root.sh"
"$source/tools/install-packages" package
expect 0 cpack --config "$2/CPackConfig.cmake" -B packages
expect 0 tar -tf packages/elemtune-*.tar.gz
shows bin/elemtune

cp packages/elemtune_*.deb "$source/examples/link/main.c" root/srv/
expect 0 inside 'apt-get update && apt-get install -y --no-install-recommends /srv/elemtune_*.deb &&
    useradd -m user && su - user -c "elemtune tune --op sin --dtype f32"'
expect 0 inside 'apt-get install -y --no-install-recommends gcc libc6-dev pkg-config &&
    su - user -c "cc /srv/main.c \$(pkg-config --cflags --libs elemtune) && ./a.out"'
shows "table: /home/user/.local/share/elemtune/tables/"
