import pytest

from semspace._runtime import limits
from semspace._runtime.memory import default_memory
from semspace._runtime.workers import cores

V2 = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"
V1 = (
    "33 32 0:30 {top} /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
    "36 32 0:33 {top} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
)
MACHINES = {
    "systemd": (
        "0::/user.slice/job.scope\n",
        V2,
        {
            "user.slice/memory.max": "400000000",
            "user.slice/cpu.max": "50000 100000",
            "user.slice/job.scope/memory.max": "max",
            "user.slice/job.scope/cpu.max": "max 100000",
        },
    ),
    "slurm": (
        "4:memory:/slurm/job_7/step_0\n3:cpu,cpuacct:/slurm/job_7\n",
        V1.format(top="/"),
        {
            "memory/memory.limit_in_bytes": "9223372036854771712",
            "memory/slurm/job_7/memory.limit_in_bytes": "400000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "-1",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
            "cpu,cpuacct/slurm/cpu.cfs_quota_us": "100000",
            "cpu,cpuacct/slurm/cpu.cfs_period_us": "100000",
        },
    ),
    "docker": (
        "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n",
        V1.format(top="/docker/abc"),
        {
            "memory/memory.limit_in_bytes": "400000000",
            "cpu,cpuacct/cpu.cfs_quota_us": "100000",
            "cpu,cpuacct/cpu.cfs_period_us": "100000",
        },
    ),
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROOT", tmp_path)
    limits.core_limit.cache_clear()
    yield tmp_path
    limits.core_limit.cache_clear()


@pytest.mark.parametrize("machine", MACHINES)
def test_the_limits_of_enclosing_groups_are_obeyed(root, machine):
    own, mounts, files = MACHINES[machine]
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": own, "proc/self/mountinfo": mounts}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    assert (default_memory(), limits.core_limit(), cores()) == (300_000_000, 1, 1)


def test_a_system_without_groups_has_no_limits(root):
    assert (limits.memory_limit(), limits.core_limit()) == (None, None)
