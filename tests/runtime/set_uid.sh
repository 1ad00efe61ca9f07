# A set-uid program obeys none of the variables.
. "$(dirname "$0")/../test.sh"
[ "$(id -u)" -eq 0 ] || skip "only root can make a program set-uid for another user"
! findmnt -no OPTIONS -T . | grep -q nosuid || skip "$work is mounted nosuid"
chmod 777 .
cp "$1" probe
./probe table scalar >table.json
export ELEMTUNE_TABLE="$work/table.json" ELEMTUNE_RECORD="$work/calls"
expect 0 ./probe
shows "source=table"
rm calls

chown nobody probe
chmod u+s probe
expect 0 ./probe
lacks "$work/table.json"
[ ! -e calls ] || fail "it recorded its calls"
