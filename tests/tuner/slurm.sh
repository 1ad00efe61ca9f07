# Runs examples/slurm/tune.sbatch on a Slurm of one node. It has namespaces of its own, so its only
# network is a private loopback, and its daemons end with the test.
if [ $$ -ne 1 ]; then
    PATH=$PATH:/usr/sbin:/sbin
    for program in slurmctld slurmd sbatch munged ip; do
        command -v $program >/dev/null || { echo "skipped: tools/install-packages slurm" && exit 77; }
    done
    apart="unshare --net --pid --fork --kill-child --mount-proc"
    $apart true || { echo "skipped: it takes root to make the namespaces" && exit 77; }
    exec $apart sh "$0" "$@"
fi
. "$(dirname "$0")/common.sh"
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo finds no IPv4
unset HWLOC_SYNTHETIC

mkdir state spool
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munge.log 2>&1 &

export SLURM_CONF="$work/slurm.conf"
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
wait_for test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N node >slurmd.log 2>&1 &
wait_for sh -c 'sinfo --noheader --format=%t | grep -x idle'

# The node's two tasks pass for two classes of machine, as the second may use no vector ISA.
cat >elemtune <<END
#!/bin/sh
[ "\${SLURM_STEP_ID:+step}\$SLURM_PROCID" != step1 ] || export ELEMTUNE_ISA=scalar
exec "$elemtune" "\$@"
END
chmod +x elemtune
ELEMTUNE=$work/elemtune timeout 300 sbatch --wait --ntasks-per-node=2 --output=printed \
    "$here/../../examples/slurm/tune.sbatch" fleet $small --op first,second ||
    fail "$(tail -n 30 printed slurmctld.log slurmd.log)"
shows "0: [1/1] first f32"
shows "1: [1/1] second f32"
for ELEMTUNE_ISA in "" scalar; do
    export ELEMTUNE_ISA
    serves fleet first scalar-quick table
    serves fleet second scalar-quick table
done
[ -z "$(find fleet -name '.*')" ] || fail "the shards were left behind"
