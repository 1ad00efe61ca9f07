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

# Nor does it look beside itself, as its user can link it into any folder.
unset ELEMTUNE_TABLE ELEMTUNE_RECORD
mkdir -p prefix/bin prefix/share/elemtune/tables
mv table.json "prefix/share/elemtune/tables/$(./probe name)"
ln probe prefix/bin/probe
expect 0 prefix/bin/probe
lacks "$work/prefix"
chmod u-s probe
expect 0 prefix/bin/probe
shows "table=$work/prefix/share"

# No program takes a stranger's folder for its installation's.
chown root probe
chown nobody prefix/share/elemtune/tables
expect 0 prefix/bin/probe
lacks "$work/prefix"
