#!/usr/bin/env bash
# Runs the workflow's Slurm test on a one-node Slurm of its own. Needs root. Arguments go to pytest.
set -euo pipefail
self=$(realpath "$0")
cd "$(dirname "$self")/.."

if [[ ${1:-} != --isolated ]]; then
  ((EUID == 0)) || { echo "Error: slurmd needs root." >&2; exit 1; }
  for program in munged slurmctld slurmd sbatch snakemake ip; do
    command -v $program > /dev/null ||
      { echo "Error: $program is missing; see doc/development.md." >&2; exit 1; }
  done
  # A network with loopback alone: the daemons can reach nothing, and nothing can reach them.
  exec unshare --net "$self" --isolated "$@"
fi
shift
ip link set lo up
# Slurm resolves no IPv4 address while 127.0.0.1 is the only one.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
daemons=()
stop() {
  local status=$?
  if ((${#daemons[@]} == 3)); then
    timeout 10 scancel --user=root || true
    for _ in {1..20}; do
      [[ -n $(timeout 5 squeue --noheader) ]] || break
      sleep 0.5
    done
  fi
  for pid in "${daemons[@]}"; do
    kill "$pid" || true
    wait "$pid" || true
  done
  ((status == 0)) || tail -n 20 "$state"/*.log
  rm -rf "$state"
}
trap stop EXIT

await() {
  for _ in {1..60}; do
    "$@" && return
    sleep 0.5
  done
  echo "Error: gave up on '$*'." >&2
  return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }

chmod 755 "$state"
mkdir "$state"/{controller,node}
# Slurm hands out device files, and does not mind that these are null devices.
mknod "$state/gpu0" c 1 3
mknod "$state/gpu1" c 1 3
echo "Name=gpu File=$state/gpu[0-1] Flags=nvidia_gpu_env" > "$state/gres.conf"
export SLURM_CONF=$state/slurm.conf
cat > "$SLURM_CONF" << END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000 Gres=gpu:2
PartitionName=main Nodes=ALL Default=YES
PartitionName=gpu Nodes=ALL
END

mungekey --create --keyfile="$state/munge.key"
munged --foreground --socket="$state/munge.socket" --key-file="$state/munge.key" \
  --pid-file="$state/munged.pid" --seed-file="$state/munge.seed" &> "$state/munged.log" &
daemons=($!)
await test -S "$state/munge.socket"
slurmctld -D &> "$state/slurmctld.log" &
daemons=($! "${daemons[@]}")
slurmd -D -N localhost &> "$state/slurmd.log" &
daemons=($! "${daemons[@]}")
await node_is_idle

PREFILTER_TEST_SLURM=1 "${PYTEST:-build/venv/bin/pytest}" tests/tool/test_workflow.py -k slurm "$@"
