# The files that a release wrote open whole, and every variant that they can name is still there.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
release=$1 elemtune=$2 probe=$3 isas=$4

# The fingerprint decides whether a table is found and used at all.
expect 0 qemu-x86_64 -cpu Haswell "$probe" table scalar
shows '"arch": "x86_64", "cpu": "GenuineIntel-6-60", "name": "Intel Core Processor (Haswell)", "isa": "avx2"'
expect 0 qemu-x86_64 -cpu Haswell "$probe" name
shows genuineintel-6-60-intel-core-processor-haswell-avx2.json

"$probe" table scalar >ours.json
expect 0 python3 "$here/files.py" "$release" "$isas" "$elemtune"
